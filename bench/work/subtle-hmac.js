const { subtle } = crypto;
const algorithm = { name: 'HMAC', hash: 'SHA-256' };
require('./_time')(3e4, async () => {
  const key = await subtle.importKey('raw', Buffer.alloc(32, 1), algorithm, false, [
    'sign',
    'verify',
  ]);
  let valid = 0;
  for (let i = 0; i < 3e4; i++) {
    const message = Buffer.from(`token ${i}`);
    valid += await subtle.verify('HMAC', key, await subtle.sign('HMAC', key, message), message);
  }
  return valid;
});
