const { generateKeyPairSync, sign, verify } = require('node:crypto');
const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
require('./_time')(5e3, () => {
  let valid = 0;
  for (let i = 0; i < 5e3; i++) {
    const message = Buffer.from(`token ${i}`);
    valid += verify('sha256', message, publicKey, sign('sha256', message, privateKey));
  }
  return valid;
});
