'use strict';

const { hash } = require('node:crypto');
const compression = require('compression');
const express = require('express');
const multer = require('multer');

const app = express();
app.use(compression());
app.use('/files', express.static(process.env.FILES));
app.get('/users/:id', (req, res) => res.json({ id: req.params.id, name: 'Zoë' }));
app.post('/echo', express.json(), (req, res) => res.json(req.body));
app.post('/upload', multer().single('file'), (req, res) =>
  res.send(hash('sha256', req.file.buffer)),
);

const server = app.listen(0, '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${server.address().port}`);
});
