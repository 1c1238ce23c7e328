'use strict';

// The keys of an interface's private state.

const kEditor = Symbol('editor');
const kSplitter = Symbol('splitter');
const kLines = Symbol('lines');
const kRejectQuestion = Symbol('rejectQuestion');

module.exports = { kEditor, kLines, kRejectQuestion, kSplitter };
