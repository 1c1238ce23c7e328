// Sync, callback and promise calls; copy-on-write flags; inotify and polling watchers.
import fs from 'fs';
import os from 'os';
import { once } from 'events';
const dir = fs.mkdtempSync(`${os.tmpdir()}/files-`);
const fd = await new Promise((ok) => fs.open(`${dir}/a`, 'w', (err, fd) => ok(fd)));
fs.writeSync(fd, 'hello');
fs.closeSync(fd);
await fs.promises.copyFile(`${dir}/a`, `${dir}/b`, fs.constants.COPYFILE_FICLONE);
console.log(fs.readFileSync(`${dir}/b`, 'utf8'));
await fs.promises
  .copyFile(`${dir}/a`, `${dir}/b`, fs.constants.COPYFILE_EXCL)
  .catch((e) => console.log(e.code, e.errno, e.syscall));
const watcher = fs.watch(dir);
fs.appendFileSync(`${dir}/a`, '!');
console.log(await once(watcher, 'change'));
watcher.close();
setTimeout(() => fs.appendFileSync(`${dir}/b`, '!!'), 100);
console.log(
  await new Promise((ok) =>
    fs.watchFile(`${dir}/b`, { interval: 20 }, (now, before) => ok([before.size, now.size])),
  ),
);
fs.unwatchFile(`${dir}/b`);
fs.rmSync(dir, { recursive: true });
