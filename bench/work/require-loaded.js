// `require()` inside a function, of a file that is loaded already and of a built-in.
require('./_time')(2e6, () => {
  let found = 0;
  for (let i = 0; i < 1e6; i++) {
    if (require('./_scratch')) found++;
    if (require('path')) found++;
  }
  return found;
});
