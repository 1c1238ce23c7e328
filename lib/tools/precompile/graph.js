'use strict';

// A program's modules, as far as their texts tell. Each takes the steps that loading it would, short
// of running, so the cache gets the entries that a run looks for.

const binding = require('native:module');
const { findRequests } = require('native:typescript');
const { isBuiltin } = require('../../core/builtins');
const { readdirSync, statSync } = require('../../node/fs');
const { Module } = require('../../node/module/commonjs/module');
const { moduleAt } = require('../../node/module/commonjs/require');
const { fetchText } = require('../../node/module/esm/fetch');
const source = require('../../node/module/source');
const { dirname, join } = require('../../node/path');

const SCRIPT = /(?<!\.d)\.[cm]?ts$|\.[cm]?js$/;
const NOT_A_SCRIPT = /\.(json|node|wasm)$/;

/**
 * @param {string} path
 * @param {boolean} isMain
 */
function findFile(path, isMain) {
  return Module._findPath(path, null, isMain) || undefined;
}

/**
 * The scripts below a folder, but for hidden ones and installed packages. Undefined if it is none.
 * @param {string} folder
 * @returns {string[] | undefined}
 */
function scriptsIn(folder) {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const entries = /** @type {{ name: string, isDirectory(): boolean }[]} */ (
    readdirSync(folder, { withFileTypes: true })
  );
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    if (entry.isDirectory()) return scriptsIn(path) ?? [];
    return (SCRIPT.test(path) && findFile(path, false)) || [];
  });
}

/**
 * The file that a request of `parent` leads to. Throws if a module is not found.
 * @param {string} way See `findRequests`.
 * @param {string} specifier
 * @param {string} parent
 * @returns {string | undefined}
 */
function locate(way, specifier, parent) {
  if (way === 'require') return Module._resolveFilename(specifier, moduleAt(parent, parent));
  if (way === 'path') return findFile(join(dirname(parent), specifier), false);
  const name = way === 'url' && !specifier.startsWith('/') ? `./${specifier}` : specifier;
  return binding.resolveImport(name, binding.fileUrl(parent), false, undefined)[1];
}

/**
 * Returns the file's JavaScript, and whether that is an ES module.
 * @param {string} file
 * @returns {[string, boolean]}
 */
function compile(file) {
  // To open a pipe or a device could take for ever.
  if (!statSync(file)?.isFile()) throw new Error('it is not a regular file');
  const format = source.statedFormat(file, source.extensionOf(file) || '.js');
  const system = source.systemOf(format);
  const url = binding.fileUrl(file);
  const content = system === 'module' ? fetchText({ url, file }) : source.readSource(file);
  const text = source.toJavaScript(content, format, file);
  if (system !== 'module') {
    try {
      binding.compileCommonJs(text, file);
      binding.scanExports(text, file);
      return [text, false];
    } catch (error) {
      if (system !== undefined || !source.isDetectedModule(text, error)) throw error;
    }
  }
  binding.compileModule({}, text, url, file);
  return [text, true];
}

class Graph {
  /** @type {Set<string>} Each starts a batch, unless an earlier batch has reached it. */
  #roots = new Set();
  /** @type {Set<string>} */
  #visited = new Set();
  /** @type {Set<string>} */
  compiled = new Set();
  /** @type {Map<string, string>} The reason, by file or by specifier. */
  passedOver = new Map();

  /** @param {string | undefined} file */
  add(file) {
    if (file !== undefined) this.#roots.add(file);
  }

  /**
   * @param {string} way
   * @param {string} specifier
   * @param {string} parent
   */
  follow(way, specifier, parent) {
    // A path or a URL may as well name data, or a file that the program writes.
    const isModule = way === 'require' || way === 'import';
    try {
      if (isModule || SCRIPT.test(specifier)) return locate(way, specifier, parent);
    } catch {
      const name = specifier.startsWith('.') ? join(dirname(parent), specifier) : specifier;
      if (isModule) this.passedOver.set(name, 'not found');
    }
    return undefined;
  }

  /**
   * Compiles a file that is new, and returns its requests.
   * @param {string} file
   */
  #visit(file) {
    if (this.#visited.has(file) || isBuiltin(file) || NOT_A_SCRIPT.test(file)) return [];
    this.#visited.add(file);
    try {
      const requests = findRequests(...compile(file));
      this.compiled.add(file);
      if (requests !== undefined) return requests;
      this.passedOver.set(file, 'its imports could not be read');
    } catch (error) {
      const { name, code, message } = /** @type {Error & { code?: string }} */ (error);
      this.passedOver.set(file, name === 'SyntaxError' ? 'syntax error' : (code ?? message));
    }
    return [];
  }

  /**
   * Compiles what loads with `root`, in the loader's order: `require()` goes depth first, and
   * `import` breadth first.
   * @param {string} root
   */
  #compileBatch(root) {
    const due = [root];
    for (let file; (file = due.shift()) !== undefined;) {
      let required = 0;
      for (const [way, specifier, isLoaded] of this.#visit(file)) {
        const target = this.follow(way, specifier, file);
        if (!isLoaded || target === undefined) this.add(target);
        else due.splice(way === 'require' ? required++ : due.length, 0, target);
      }
    }
    binding.endPrecompiledBatch();
  }

  /** Compiles the files that were added, and all that they ask for. */
  compileAll() {
    for (const root of this.#roots) this.#compileBatch(root);
  }
}

module.exports = { Graph, findFile, scriptsIn };
