'use strict';

const { hash } = require('node:crypto');

const app = require('fastify')();
app.register(require('@fastify/static'), { root: process.env.FILES, prefix: '/files' });
app.register(require('@fastify/multipart'), { limits: { fileSize: 1 << 24 } });
app.get('/users/:id', async (req) => ({ id: req.params.id, name: 'Zoë' }));
app.post('/echo', async (req) => req.body);
app.post('/upload', async (req) => hash('sha256', await (await req.file()).toBuffer()));

app.listen({ port: 0, host: '127.0.0.1' }).then(console.log);
