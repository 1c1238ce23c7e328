// A new key and a certificate for localhost, in one PEM text.
const { execFileSync } = require('node:child_process');

const words =
  'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout - -subj /CN=localhost';
const pem = execFileSync('openssl', words.split(' '), { stdio: 'pipe', encoding: 'utf8' });
module.exports = { key: pem, cert: pem };
