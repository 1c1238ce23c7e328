'use strict';

// Every function, method and accessor that a program can reach, as a target.

const { builtinModules } = require('node:module');
const vm = require('node:vm');

/** The test runner would take over the process, and `node:ffi` trusts any address that it is given. */
const MODULES = builtinModules.filter((id) => !id.startsWith('node:test') && id !== 'node:ffi');

const invent = (values) => {
  const given = values.random.some(4, values.any);
  return values.random.oneIn(3) ? [...given, values.callback()] : given;
};

function listTargets(specimens, examples) {
  const targets = [];
  const ofLanguage = new Set(vm.runInNewContext('Object.getOwnPropertyNames(globalThis)'));
  const seen = new Set([globalThis, process.env, process.mainModule, require.cache]);
  for (const name of ofLanguage) seen.add(globalThis[name]).add(globalThis[name]?.prototype);
  seen.add(Object.getPrototypeOf(Uint8Array)).add(Object.getPrototypeOf(Uint8Array.prototype));
  seen.delete(console);

  function addFunction(name, body, receivers) {
    const call = (given, values) => {
      if (body.prototype && values.random.oneIn(2)) return Reflect.construct(body, given);
      const isWrong = values.random.oneIn(8) || receivers.length === 0;
      return Reflect.apply(body, isWrong ? values.any() : values.random.pick(receivers), given);
    };
    const [id, member] = name.split('.');
    const example = name === `${id}.${member}` && examples[id]?.[member];
    targets.push({ name, examples: Array.isArray(example) ? [example] : [], invent, call });
  }

  /** `receivers` are what the functions of `holder` are meant to be called on. */
  function visit(name, holder, receivers, depth) {
    if (Object(holder) !== holder || seen.has(holder) || Array.isArray(holder)) return;
    seen.add(holder);
    for (const key of Object.getOwnPropertyNames(holder)) {
      if (['constructor', 'prototype', 'caller', 'arguments'].includes(key)) continue;
      const { get, set, value: plain } = Object.getOwnPropertyDescriptor(holder, key);
      if (set && receivers[0] !== holder) addFunction(`${name}.${key}=`, set, receivers);
      const isLazy = get && receivers[0] === holder;
      if (get && !isLazy) addFunction(`${name}.${key}`, get, receivers);
      visitValue(`${name}.${key}`, isLazy ? attempt(() => holder[key]) : plain, receivers, depth);
    }
  }

  function visitValue(name, value, receivers, depth) {
    if (seen.has(value)) return;
    if (typeof value === 'function') {
      addFunction(name, value, receivers);
      const made = attempt(() => (/\.[A-Z]\w*$/.test(name) ? [new value()] : [])) ?? [];
      visit(`${name}.prototype`, value.prototype, made, 0);
    }
    if (depth > 0) visit(name, value, [value], depth - 1);
    else if (typeof value === 'function') seen.add(value);
  }

  for (const specimen of specimens) {
    for (let it = specimen; (it = Object.getPrototypeOf(it)) !== null;) {
      const kin = specimens.filter((other) => Object.prototype.isPrototypeOf.call(it, other));
      visit(`${it.constructor.name}.prototype`, it, kin, 0);
    }
  }
  for (const id of MODULES) visitValue(id.replace('node:', ''), require(id), [], 2);
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    visitValue(
      `globalThis.${name}`,
      attempt(() => globalThis[name]),
      [globalThis],
      1,
    );
  }
  return targets;
}

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

module.exports = { listTargets };
