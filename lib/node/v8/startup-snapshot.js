'use strict';

// `v8.startupSnapshot`.

const { checkFunction } = require('../../core/errors/check');
const { defineErrors } = require('../../core/errors/define');
const { snapshot } = require('../../core/snapshot');

const { ERR_DUPLICATE_STARTUP_SNAPSHOT_MAIN_FUNCTION, ERR_NOT_BUILDING_SNAPSHOT } = defineErrors({
  ERR_DUPLICATE_STARTUP_SNAPSHOT_MAIN_FUNCTION: [
    Error,
    'Deserialize main function is already configured.',
  ],
  ERR_NOT_BUILDING_SNAPSHOT: [
    Error,
    'Operation cannot be invoked when not building startup snapshot',
  ],
});

/** @type {(callback: unknown, data: unknown) => () => void} */
function toStep(callback, data) {
  if (!snapshot.isBuilding) throw ERR_NOT_BUILDING_SNAPSHOT();
  checkFunction(callback, 'callback');
  return () => callback(data);
}

/** @type {(callback: unknown, data: unknown) => void} */
function addDeserializeCallback(callback, data) {
  snapshot.deserializers.push(toStep(callback, data));
}

/** @type {(callback: unknown, data: unknown) => void} */
function addSerializeCallback(callback, data) {
  snapshot.serializers.push(toStep(callback, data));
}

/** @type {(callback: unknown, data: unknown) => void} */
function setDeserializeMainFunction(callback, data) {
  const main = toStep(callback, data);
  if (snapshot.main !== undefined) throw ERR_DUPLICATE_STARTUP_SNAPSHOT_MAIN_FUNCTION();
  snapshot.main = main;
}

const isBuildingSnapshot = () => snapshot.isBuilding;

module.exports = {
  addDeserializeCallback,
  addSerializeCallback,
  setDeserializeMainFunction,
  isBuildingSnapshot,
};
