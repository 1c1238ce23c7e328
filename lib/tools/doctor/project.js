'use strict';

// Finds a project's packages: its own, its workspaces, what lies in their `node_modules`, and
// wherever else the resolver finds a dependency, as under pnpm or above a workspace. A package is
// known by its real path and no other link is followed, so cycles end.

const { packageFolder } = require('native:module');
const { globSync, readdirSync, realpathSync } = require('../../node/fs');
const { asOneLoad } = require('../../node/module/host');
const { parseJson } = require('../../node/module/source');
const { basename, dirname, join, resolve } = require('../../node/path');
const { fieldsOf, readText } = require('./files');

/** @import { Report } from './report' */

/**
 * @typedef {object} Package
 * @property {string} folder
 * @property {string} label Its name and version.
 * @property {Record<string, unknown>} manifest
 * @property {string[]} addons Every `.node` file, for any platform.
 * @property {boolean} isOwn It is the project or one of its workspaces.
 * @property {boolean} isOptional Those who depend on it can all do without it.
 */

/** @typedef {{ name: string, isDirectory(): boolean, isSymbolicLink(): boolean }} Entry */

/** Nothing is loaded from these. A compiler leaves copies in the last. */
const LEFTOVERS = ['.bin', '.cache', '.git', '.ignored', 'obj.target'];
/** A package that is not installed may be a tree of any size, so only these folders are searched. */
const OUTPUTS = ['build', 'prebuilds'];

/**
 * The settings in the project's `.npmrc`.
 * @param {string} root
 * @param {Report} report
 */
function readNpmSettings(root, report) {
  const file = join(root, '.npmrc');
  const text = report.attempt(null, file, () => readText(file)) ?? '';
  const lines = [...text.matchAll(/^[ \t\ufeff]*([\w-]+)[ \t]*(?:=(.*))?$/gm)];
  return new Map(lines.map(([, name, value = 'true']) => [name, iniValue(value.trim())]));
}

/**
 * Outside quotes, a `;` or a `#` starts a comment.
 * @param {string} text
 */
function iniValue(text) {
  return /^(["'])(.*)\1$/.exec(text)?.[2] ?? text.replace(/(?<!\\)[;#].*/, '').trim();
}

/**
 * The list under `packages`, in either of YAML's styles.
 * @param {string} yaml
 */
function pnpmPatterns(yaml) {
  const list = /^\ufeff?packages:(.*(?:\r?\n(?!\w).*)*)/m.exec(yaml)?.[1] ?? '';
  const items = list.replace(/#.*/g, '').matchAll(/'([^']*)'|"([^"]*)"|([^\s,[\]]+)/g);
  return [...items].map((it) => it[1] ?? it[2] ?? it[3]).filter((it) => it !== '-');
}

class Search {
  /** @type {Map<string, Package>} By real path. Those that are added while it is walked get their turn. */
  packages = new Map();
  /** @type {Set<Package>} */
  required = new Set();
  /** @type {Set<string>} The real paths of the `node_modules` folders that have been listed. */
  listed = new Set();

  /** @param {Report} report */
  constructor(report) {
    this.report = report;
  }

  /** @param {string} path */
  add(path) {
    const folder = this.report.attempt(null, path, () => `${realpathSync(path)}`);
    if (folder === undefined) return undefined;
    const known = this.packages.get(folder);
    if (known) return known;
    const file = join(folder, 'package.json');
    const place = basename(dirname(folder)).startsWith('@')
      ? join(basename(dirname(folder)), basename(folder))
      : basename(folder);
    const read = () => parseJson(readText(file), 'package.json');
    const manifest = fieldsOf(this.report.attempt(place, file, read));
    const name = typeof manifest.name === 'string' ? manifest.name : place;
    const label = typeof manifest.version === 'string' ? `${name}@${manifest.version}` : name;
    /** @type {Package} */
    const found = { folder, label, manifest, addons: [], isOwn: false, isOptional: false };
    this.packages.set(folder, found);
    return found;
  }

  /** @param {string} root */
  addProject(root) {
    const project = /** @type {Package} */ (this.add(root));
    project.isOwn = true;
    const { workspaces } = project.manifest;
    const file = join(root, 'pnpm-workspace.yaml');
    const patterns = [
      Array.isArray(workspaces) ? workspaces : fieldsOf(workspaces).packages,
      this.report.attempt(project.label, file, () => pnpmPatterns(readText(file))),
    ]
      .flat()
      .filter((it) => typeof it === 'string');
    const manifests = patterns.map((it) => `${it.replace(/\/$/, '')}/package.json`);
    const wanted = manifests.filter((it) => !it.startsWith('!'));
    const unwanted = manifests.filter((it) => it.startsWith('!')).map((it) => it.slice(1));
    const options = { cwd: root, exclude: ['**/node_modules/**', ...unwanted] };
    const matches = this.report.attempt(project.label, root, () => globSync(wanted, options));
    for (const match of matches ?? []) {
      const workspace = this.add(dirname(resolve(root, `${match}`)));
      if (workspace) workspace.isOwn = true;
    }
  }

  /** @type {(owner: Package, folder: string) => Entry[]} */
  list(owner, folder) {
    const read = () => /** @type {Entry[]} */ (readdirSync(folder, { withFileTypes: true }));
    const entries = this.report.attempt(owner.label, folder, read) ?? [];
    return entries.filter((it) => !LEFTOVERS.includes(it.name));
  }

  /** @type {(owner: Package, path: string) => void} */
  addInstalled(owner, path) {
    const folder = this.report.attempt(owner.label, path, () => `${realpathSync(path)}`);
    if (folder === undefined || this.listed.has(folder)) return;
    this.listed.add(folder);
    for (const entry of this.list(owner, folder)) {
      // The resolver leads to the packages in pnpm's store that are in use.
      if (entry.name === '.pnpm' || !(entry.isDirectory() || entry.isSymbolicLink())) continue;
      if (entry.name.startsWith('@')) this.addInstalled(owner, join(folder, entry.name));
      else this.add(join(folder, entry.name));
    }
  }

  /** @param {Package} owner */
  walk(owner) {
    const isInstalled = !owner.isOwn && owner.folder.includes('/node_modules/');
    const folders = [owner.folder];
    for (const folder of folders) {
      for (const entry of this.list(owner, folder)) {
        const path = `${folder}/${entry.name}`;
        if (entry.name === 'node_modules') this.addInstalled(owner, path);
        else if (!entry.isDirectory()) {
          if (entry.name.endsWith('.node')) owner.addons.push(path);
        } else if (isInstalled || folder !== owner.folder || OUTPUTS.includes(entry.name))
          folders.push(path);
      }
    }
  }

  /** @param {Package} owner */
  addDependencies(owner) {
    const { dependencies, devDependencies, optionalDependencies, peerDependencies } =
      owner.manifest;
    const needed = { ...fieldsOf(dependencies), ...fieldsOf(owner.isOwn && devDependencies) };
    const optional = fieldsOf(optionalDependencies);
    const file = join(owner.folder, 'package.json');
    const absent = [];
    for (const name of Object.keys({ ...needed, ...optional, ...fieldsOf(peerDependencies) })) {
      const folder = locate(name, file);
      const found = folder === undefined ? undefined : this.add(folder);
      if (Object.hasOwn(optional, name)) {
        if (found) found.isOptional = true;
      } else if (!found) {
        if (Object.hasOwn(fieldsOf(dependencies), name)) absent.push(name);
      } else if (Object.hasOwn(needed, name)) this.required.add(found);
    }
    if (!owner.isOwn || absent.length === 0) return;
    this.report.add({
      level: 'warning',
      kind: 'not-installed',
      package: owner.label,
      file,
      problem: `These are not in node_modules, so they were not checked: ${absent.join(', ')}.`,
      fix: 'Install the dependencies, and check again.',
    });
  }
}

/** @type {(name: string, parent: string) => string | undefined} */
function locate(name, parent) {
  try {
    return packageFolder(name, parent);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} root
 * @param {Report} report
 */
function findPackages(root, report) {
  const search = new Search(report);
  search.addProject(root);
  asOneLoad(() => {
    for (const found of search.packages.values()) {
      search.walk(found);
      search.addDependencies(found);
    }
  });
  for (const found of search.required) found.isOptional = false;
  return [...search.packages.values()];
}

module.exports = { findPackages, readNpmSettings };
