'use strict';

const { fixMembers } = require('../../core/members');
const { words } = require('../../core/words');

/**
 * Names that SQLite numbers one after the other.
 * @param {string} prefix
 * @param {number} first
 * @param {string} names
 */
function numbered(prefix, first, names) {
  return Object.fromEntries(words(names).map((name, i) => [prefix + name, first + i]));
}

const ACTIONS = `COPY CREATE_INDEX CREATE_TABLE CREATE_TEMP_INDEX CREATE_TEMP_TABLE
  CREATE_TEMP_TRIGGER CREATE_TEMP_VIEW CREATE_TRIGGER CREATE_VIEW DELETE DROP_INDEX DROP_TABLE
  DROP_TEMP_INDEX DROP_TEMP_TABLE DROP_TEMP_TRIGGER DROP_TEMP_VIEW DROP_TRIGGER DROP_VIEW INSERT
  PRAGMA READ SELECT TRANSACTION UPDATE ATTACH DETACH ALTER_TABLE REINDEX ANALYZE CREATE_VTABLE
  DROP_VTABLE FUNCTION SAVEPOINT RECURSIVE`;

const constants = fixMembers({
  ...numbered('SQLITE_CHANGESET_', 0, 'OMIT REPLACE ABORT'),
  ...numbered('SQLITE_CHANGESET_', 1, 'DATA NOTFOUND CONFLICT CONSTRAINT FOREIGN_KEY'),
  ...numbered('SQLITE_', 0, 'OK DENY IGNORE'),
  ...numbered('SQLITE_', 0, ACTIONS),
});

module.exports = { constants };
