const { createCipheriv, createDecipheriv, randomBytes } = require('node:crypto');
const [key, iv, message] = [32, 12, 200].map((size) => randomBytes(size));
require('./_time')(5e4 * 200, () => {
  let bytes = 0;
  for (let i = 0; i < 5e4; i++) {
    iv.writeUInt32LE(i);
    const cipher = createCipheriv('aes-256-gcm', key, iv);
    const sealed = Buffer.concat([cipher.update(message), cipher.final()]);
    const decipher = createDecipheriv('aes-256-gcm', key, iv).setAuthTag(cipher.getAuthTag());
    bytes += decipher.update(sealed).length + decipher.final().length;
  }
  return bytes;
});
