'use strict';

// The host's part of `ShadowRealm`: a context with the web's basic classes, and modules of its own.
// The files of `inside/` run in each realm, so what they hand to its code is the realm's.

const { serveShadowRealms } = require('native:v8');
const { createContext } = require('native:vm');
const { option } = require('../../../core/options');
const { realmHandlers } = require('../../module/host');
const { loadIn } = require('../library');

function createRealm() {
  const allowsEval = !option('--disallow-code-generation-from-strings');
  const global = createContext(undefined, allowsEval, true, false);
  if (option('--disable-proto')) require('../proto-access').disableProto(global);
  const { importModule } = /** @type {typeof import('./inside')} */ (
    loadIn(global, 'node/vm/shadow-realm/inside/index')
  );
  realmHandlers.set(global, importModule);
  return global;
}

function enableShadowRealms() {
  serveShadowRealms(createRealm);
}

module.exports = { enableShadowRealms };
