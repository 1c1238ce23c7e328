'use strict';

// Enough of the shell's syntax to find the commands of a script. Nothing is expanded.

const TOKEN = /\d?[<>]+&?|(?:[^\s;&|()<>`'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|[;&|()`\n]/gs;
const QUOTED = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs;

/** @param {string} escape A backslash before a line break continues the line. */
const withoutLineBreak = (escape) => (escape === '\\\n' ? '' : escape);

/** @param {string} word */
function unquote(word) {
  return word.replace(
    QUOTED,
    (_, escaped, single, double) => escaped ?? single ?? double.replace(/\\([$`"\\])/g, '$1'),
  );
}

/**
 * The words of each simple command, without redirections and comments.
 * @param {string} script
 */
function commandsOf(script) {
  /** @type {string[][]} */
  const commands = [[]];
  let isComment = false;
  let isTarget = false;
  for (const [token] of script.replace(/\\./gs, withoutLineBreak).matchAll(TOKEN)) {
    isComment = token.startsWith('#') || (isComment && token !== '\n');
    if (isComment) continue;
    const isRedirection = /^\d?[<>]/.test(token);
    if (/^[;&|()`\n]/.test(token)) commands.push([]);
    else if (!isRedirection && !isTarget) commands[commands.length - 1].push(unquote(token));
    isTarget = isRedirection;
  }
  return commands;
}

module.exports = { commandsOf };
