const { isDeepStrictEqual } = require('node:util');

const rows = () =>
  Array.from({ length: 50 }, (_, id) => ({
    id,
    name: `user ${id}`,
    roles: ['reader', 'writer'],
    seen: new Date(id),
    limits: new Map([['daily', { max: id }]]),
  }));

require('./_time')(1e4, () => {
  const [left, right] = [rows(), rows()];
  let equal = 0;
  for (let i = 0; i < 1e4; i++) if (isDeepStrictEqual(left, right)) equal++;
  return equal;
});
