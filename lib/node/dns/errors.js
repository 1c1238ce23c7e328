'use strict';

const { captureStackTrace, defineErrors } = require('../../core/errors/define');
const { errnoName } = require('../../core/errors/system');
const { words } = require('../../core/words');

const NAMES = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP
  CONNREFUSED TIMEOUT EOF FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED
  LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`;

/** The module's constants: `NODATA` is 'ENODATA'. */
const codes = Object.fromEntries(
  words(NAMES).map((name) => [name, name === 'EOF' ? name : `E${name}`]),
);

/**
 * As in "getaddrinfo ENOTFOUND example.test".
 * @param {number | string} reason The system's errno, or the resolver's code.
 * @param {string} syscall
 * @param {string} hostname
 */
function dnsError(reason, syscall, hostname) {
  const errno = typeof reason === 'number' ? reason : undefined;
  const name = errno === undefined ? reason : errnoName(errno);
  const code = name === 'EAI_NODATA' || name === 'EAI_NONAME' ? 'ENOTFOUND' : name;
  const error = new Error(`${syscall} ${code}${hostname ? ` ${hostname}` : ''}`);
  captureStackTrace(error, dnsError);
  return Object.assign(error, { errno, code, syscall }, hostname ? { hostname } : {});
}

const { ERR_DNS_SET_SERVERS_FAILED } = defineErrors({
  ERR_DNS_SET_SERVERS_FAILED: [
    Error,
    (servers) => `Failed to set servers: "There are pending queries." [${servers}]`,
  ],
});

module.exports = { ERR_DNS_SET_SERVERS_FAILED, codes, dnsError };
