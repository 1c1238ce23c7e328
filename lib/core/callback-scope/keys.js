'use strict';

// The properties that make an object an async resource.

const kAsyncId = Symbol('async_id_symbol');
const kTriggerId = Symbol('trigger_async_id_symbol');
const kContext = Symbol('async_context_frame');

/** On a resource that hooks know as another object: that object. */
const kShown = Symbol('kShown');

module.exports = { kAsyncId, kContext, kShown, kTriggerId };
