'use strict';

// A small notes service. Run `npm install` in this folder, then `gyre app.js`.

const path = require('node:path');
const express = require('express');

const notes = [];
const app = express();

app.use(express.static(path.join(__dirname, 'public')));

app.get('/notes', (req, res) => res.json(notes));

app.post('/notes', express.json(), (req, res) => {
  const text = req.body?.text;
  if (typeof text !== 'string') return res.status(400).json({ error: 'text must be a string' });
  const note = { id: notes.length + 1, text };
  notes.push(note);
  return res.status(201).json(note);
});

const server = app.listen(process.env.PORT ?? 3000, '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});
