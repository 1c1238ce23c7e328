'use strict';

// `--doctor`. `project.js` finds the packages, and `addons.js`, `options.js` and `engines.js` each
// look at them for one kind of trouble. They only read files: no code of the project's runs.

const { INVALID_ARGUMENT } = require('../../core/exit-codes');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { existsSync, realpathSync, statSync } = require('../../node/fs');
const { join } = require('../../node/path');
const { parseArgs } = require('../../node/util/parse-args');
const { checkAddons } = require('./addons');
const { checkEngines } = require('./engines');
const { checkEnvironment, checkScripts } = require('./options');
const { findPackages, readNpmSettings } = require('./project');
const { Report, printable } = require('./report');

function readCommand() {
  const { values, positionals } =
    /** @type {{ values: { json?: boolean }, positionals: string[] }} */ (
      parseArgs({
        args: process.argv.slice(1),
        options: { json: { type: 'boolean' } },
        allowPositionals: true,
      })
    );
  const folders = [option('--doctor'), ...positionals].filter((it) => typeof it === 'string');
  if (folders.length > 1) throw new Error('it takes one folder');
  const root = /** @type {string} */ (realpathSync(folders[0] ?? '.'));
  if (!statSync(root)?.isDirectory()) throw new Error(`${root} is not a folder`);
  return { root, asJson: values.json === true };
}

/** @param {string} root */
function examine(root) {
  const report = new Report(root);
  const settings = readNpmSettings(root, report);
  checkEnvironment(settings, report);
  for (const found of findPackages(root, report)) {
    report.checked.packages++;
    checkAddons(found, report);
    checkEngines(found, settings.get('engine-strict') === 'true', report);
    if (found.isOwn) checkScripts(found, report);
  }
  const { packages, addons } = report.checked;
  if (packages === 1 && addons === 0 && !existsSync(join(root, 'package.json'))) {
    report.add({
      level: 'warning',
      kind: 'no-project',
      package: null,
      file: root,
      problem: 'It has no package.json and no installed package, so there was nothing to check.',
      fix: "Name the project's folder.",
    });
  }
  return report;
}

function runDoctor() {
  let command;
  try {
    command = readCommand();
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    process.stderr.write(`${process.argv0}: --doctor: ${printable(message)}\n`);
    process.exitCode = INVALID_ARGUMENT;
    return;
  }
  const report = examine(command.root);
  process.stdout.write(`${command.asJson ? report.toJson() : report.toText()}\n`);
  process.exitCode = report.isReady ? 0 : 1;
}

module.exports = { runDoctor };
