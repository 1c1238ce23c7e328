'use strict';

// `process.report`

const process = require('..');
const { notBuilt } = require('../../errors');
const { checkBoolean, checkObject, checkString } = require('../../errors/check');
const { diagnosticFileName } = require('../../v8/file-name');
const { describe } = require('./content');

/** @type {Record<string, any>} */
const settings = {
  directory: '',
  filename: '',
  compact: false,
  excludeNetwork: false,
  excludeEnv: false,
  signal: 'SIGUSR2',
  reportOnFatalError: false,
  reportOnSignal: false,
  reportOnUncaughtException: false,
};

/** @type {(given: any, api: Function) => any} */
function errorOrStack(given, api) {
  if (given !== undefined) checkObject(given, 'err');
  const { codedError } = require('../../errors/define');
  return given ?? codedError('ERR_SYNTHETIC', Error, 'JavaScript Callstack', api);
}

/** @param {any} [error] */
function getReport(error) {
  return describe('GetReport', null, errorOrStack(error, getReport), settings);
}

/** @type {(file?: any, error?: any) => string} */
function writeReport(file, error) {
  if (typeof file === 'object' && file !== null) [file, error] = [undefined, file];
  if (file !== undefined) checkString(file, 'file');
  const name = file || settings.filename || diagnosticFileName('report', 'json');
  const content = describe('API', name, errorOrStack(error, writeReport), settings);
  const text = `${JSON.stringify(content, null, settings.compact ? 0 : 2)}\n`;
  if (name === 'stdout' || name === 'stderr') {
    process[name].write(text);
    return name;
  }
  const { writeFileSync } = /** @type {any} */ (require('../../fs'));
  try {
    // The environment may hold secrets.
    writeFileSync(require('../../path').resolve(settings.directory, name), text, { mode: 0o600 });
  } catch (/** @type {any} */ { errno }) {
    process.stderr.write(`\nFailed to open Node.js report file: ${name} (errno: ${-errno})\n`);
    return '';
  }
  process.stderr.write(`\nWriting Node.js report to file: ${name}\nNode.js report completed\n`);
  return name;
}

module.exports = { writeReport, getReport };

for (const [name, initial] of Object.entries(settings)) {
  Object.defineProperty(module.exports, name, {
    enumerable: true,
    configurable: true,
    get: () => settings[name],
    set(value) {
      (typeof initial === 'string' ? checkString : checkBoolean)(value, name);
      if (value && name.startsWith('reportOn')) throw notBuilt(`process.report.${name}`);
      settings[name] = value;
    },
  });
}
