'use strict';

const { unbuiltMembers } = require('../boot/unbuilt');
const { debuggerConsole } = require('./reporting');
const { close, open, url, waitForDebugger } = require('./server');
const { Session } = require('./session');

const NETWORK = `requestWillBeSent responseReceived loadingFinished loadingFailed dataSent
  dataReceived webSocketCreated webSocketClosed webSocketHandshakeResponseReceived`;
const DOM_STORAGE = `domStorageItemAdded domStorageItemRemoved domStorageItemUpdated
  domStorageItemsCleared registerStorage`;

module.exports = {
  open,
  close,
  url,
  waitForDebugger,
  console: debuggerConsole,
  Session,
  Network: unbuiltMembers(NETWORK, 'inspector.Network'),
  NetworkResources: unbuiltMembers('put', 'inspector.NetworkResources'),
  DOMStorage: unbuiltMembers(DOM_STORAGE, 'inspector.DOMStorage'),
};
