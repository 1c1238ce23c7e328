'use strict';

const cluster = require('node:cluster');
const { testPolicy } = require('./fixtures/common');

testPolicy(cluster.SCHED_NONE);
