'use strict';

// What a container changes: being process 1, and the limits of control groups. Each test has
// namespaces of its own, in which the control groups are files that it has written.

const assert = require('node:assert');
const { spawn, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { follow, program } = require('../cluster/fixtures/supervised');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const AS_ROOT = '--map-root-user';
const PID_NAMESPACE = [AS_ROOT, '--pid', '--kill-child', '--mount-proc'];
const MB = 2 ** 20;
const NEEDS_INIT = differsFromNode('Node leaves that to an init process');
const ABOVE = differsFromNode('Node overlooks a memory limit on a group above');
const CLUSTER = differsFromNode('Node has no --cluster');

describe(
  'as process 1',
  {
    concurrency: true,
    timeout: 100_000,
  },
  () => {
    /** `signal` sends from outside, as a container engine does. */
    function start(t, text, args = []) {
      const { root } = project(t, { 'main.js': text });
      const words = [...PID_NAMESPACE, process.execPath, ...args, 'main.js'];
      const unshare = spawn('unshare', words, { cwd: root });
      t.after(() => unshare.kill('SIGKILL'));
      const first = () => Number(spawnSync('pgrep', ['--parent', unshare.pid]).stdout);
      return { ...follow(unshare), signal: (name) => process.kill(first() || assert.fail(), name) };
    }

    for (const [name, code] of Object.entries({ SIGTERM: 143, SIGINT: 130 })) {
      test(`${name} ends it, even while it computes`, NEEDS_INIT, async (t) => {
        const { closed, signal, until } = start(
          t,
          "for (require('fs').writeSync(1, 'up\\n'); ; );",
        );
        await until(/^up/);
        signal(name);
        assert.strictEqual(await closed, code);
      });
    }

    test("signals reach the program's handlers, and its exit code comes back", async (t) => {
      const text = `setInterval(() => {}, 1e6);
      process.on('SIGWINCH', console.log).on('SIGTERM', () => process.exit(4));
      console.log('up');`;
      const { closed, signal, until } = start(t, text);
      await until(/^up/);
      signal('SIGWINCH');
      await until(/^SIGWINCH/);
      signal('SIGTERM');
      assert.strictEqual(await closed, 4);
    });

    test(
      'orphans leave no zombies, and children still give their exit codes',
      NEEDS_INIT,
      async (t) => {
        const text = `const { spawnSync } = require('child_process');
      const { status, stdout } = spawnSync('sh', ['-c', 'sleep 1000 >&- 2>&- & echo $!; exit 3']);
      process.kill(Number(stdout));
      while (require('fs').existsSync('/proc/' + Number(stdout)));
      process.exitCode = status;`;
        assert.strictEqual(await start(t, text).closed, 3);
      },
    );

    test('--cluster restarts and drains', CLUSTER, async (t) => {
      const { closed, signal, until } = start(t, program(), ['--cluster=1']);
      await until(/^listening/);
      signal('SIGHUP');
      await until(/restarted$/);
      signal('SIGTERM');
      assert.strictEqual(await closed, 0);
    });
  },
);

describe('under the limits of a control group', () => {
  const REPORT = `console.log(JSON.stringify({
    limit: process.constrainedMemory() / ${MB},
    available: process.availableMemory() / ${MB},
    heap: require('v8').getHeapStatistics().heap_size_limit / ${MB},
    processors: require('os').availableParallelism(),
  }))`;

  /** Gives what each process reports. `groups` is /sys/fs/cgroup. */
  function report(t, memberships, groups, args = [], main = REPORT) {
    const files = Object.entries(groups).map(([name, text]) => [`groups/${name}`, `${text}\n`]);
    const { at, root } = project(t, {
      ...Object.fromEntries(files),
      'proc/self/cgroup': `${memberships}\n`,
      'proc/meminfo': 'MemAvailable: 100000000 kB\n',
      'main.js': main,
    });
    fs.symlinkSync(process.execPath, at('proc/self/exe'));
    const script = 'mount --bind groups /sys/fs/cgroup && mount --bind proc /proc && exec "$@"';
    const words = [AS_ROOT, '--mount', 'sh', '-c', script, '-', process.execPath, ...args];
    const run = spawnSync('unshare', [...words, 'main.js'], { cwd: root, encoding: 'utf8' });
    assert.deepStrictEqual([run.status, run.stderr], [0, '']);
    return run.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  }

  const VERSION_1 = '5:cpu,cpuacct:/pod/app\n4:hugetlb,memory:/pod/app\n0::/';
  const layouts = {
    'version 2': [
      '0::/',
      {
        'cgroup.controllers': 'cpu memory',
        'cpu.max': '150000 100000',
        'memory.max': 1024 * MB,
        'memory.high': 'max',
        'memory.current': 24 * MB,
      },
    ],
    'version 2, on a group above': [
      '0::/pod/app',
      {
        'pod/app/cgroup.controllers': 'cpu memory',
        'pod/app/cpu.max': 'max 100000',
        'pod/app/memory.max': 2048 * MB,
        'pod/app/memory.current': 1 * MB,
        'pod/cpu.max': '20000 100000',
        'pod/memory.max': 'max',
        'pod/memory.high': 1024 * MB,
        'pod/memory.current': 24 * MB,
      },
    ],
    'version 1': [
      VERSION_1,
      {
        'cpu,cpuacct/pod/app/cpu.cfs_quota_us': 100_000,
        'cpu,cpuacct/pod/app/cpu.cfs_period_us': 100_000,
        'memory/pod/app/memory.limit_in_bytes': '9223372036854771712',
        'memory/pod/memory.limit_in_bytes': 1024 * MB,
        'memory/pod/memory.usage_in_bytes': 24 * MB,
      },
    ],
  };

  for (const [name, layout] of Object.entries(layouts)) {
    test(name, name === 'version 2' ? {} : ABOVE, (t) => {
      const [{ heap, ...rest }] = report(t, ...layout);
      assert.deepStrictEqual(rest, { limit: 1024, available: 1000, processors: 1 });
      assert.ok(heap > 256 && heap < 1024, `a heap of ${heap} MB`);
    });

    test(`--cluster counts the processors of ${name}`, CLUSTER, (t) => {
      assert.strictEqual(report(t, ...layout, ['--cluster']).length, 1);
    });
  }

  test(
    'version 1, where a container sees its own group as the root',
    differsFromNode('Node finds no limit'),
    (t) => {
      const [{ limit }] = report(t, VERSION_1, { 'memory/memory.limit_in_bytes': 512 * MB });
      assert.strictEqual(limit, 512);
    },
  );

  test('a small limit brings the first full collection forward', (t) => {
    const main = `
      const profiler = new (require('v8').GCProfiler)();
      profiler.start();
      const kept = Array.from({ length: 800 }, () => new Array(10_000).fill(0));
      const kinds = profiler.stop().statistics.map(({ gcType }) => gcType);
      console.log(kinds.some((kind) => kind !== 'Scavenge'));`;
    assert.deepStrictEqual(report(t, '0::/', { 'memory.max': 256 * MB }, [], main), [true]);
  });

  test('the processes of --cluster share the memory', CLUSTER, (t) => {
    const heaps = (megabytes, args) =>
      report(t, '0::/', { 'memory.max': megabytes * MB }, args).map(({ heap }) => heap);
    const [half] = heaps(1024);
    assert.ok(half < heaps(2048)[0]);
    assert.deepStrictEqual(heaps(2048, ['--cluster=2']), [half, half]);
    assert.ok(heaps(2048, ['--cluster=2', '--max-old-space-size=3000'])[0] >= 3000);
  });
});
