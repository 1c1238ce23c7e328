'use strict';

// A `Database` and its statements share a `Connection`. A `Query` is a compiled statement, which
// reads rows in batches.

const { publicClass } = require('./arguments');
const { backup } = require('./backup');
const { constants } = require('./constants');
const { Database } = require('./database');
const { Session } = require('./session');
const { Statement } = require('./statement');

const PublicStatement = publicClass(Statement);

module.exports = {
  Database,
  DatabaseSync: Database,
  Statement: PublicStatement,
  StatementSync: PublicStatement,
  Session: publicClass(Session),
  constants,
  backup,
};
