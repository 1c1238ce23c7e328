// Six cold starts of a serverless function.
const { scaled, fnv } = require('./_lib.js');

function startInstances() {
  const { execFileSync } = require('node:child_process');
  const env = {
    ...process.env,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: '/dev/null',
    AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
  };
  let out = '';
  for (let i = 0; i < scaled(6); i++)
    out += execFileSync(process.execPath, [...process.execArgv, __filename, 'invoke'], { env });
  console.log('checksum', fnv(out));
}

if (process.argv[2] === 'invoke') require('./_handler.js')();
else startInstances();
