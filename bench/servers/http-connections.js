// A new connection for each request.
require('./http-hello.js');
