// Graphile Worker with its batching on, under the workloads of Workloads.java. Started by bench/once.
import { setTimeout as sleep } from 'node:timers/promises';
import { Logger, makeWorkerUtils, run } from 'graphile-worker';
import pg from 'pg';

const [port, workload, ...pairs] = process.argv.slice(2);
const given = Object.fromEntries(pairs.map((pair) => pair.split('=')));
const settings = {};
const setting = (name, usual) => (settings[name] = Number(given[name] ?? usual));

setting('networkMs', 0);
setting('fsyncMs', 0);
const padding = 'x'.repeat(setting('metadataChars', 0));
const payload = (id) => (padding ? { id, padding } : { id });
const logger = new Logger(() => () => {});
const pgPool = new pg.Pool({ host: '127.0.0.1', port, user: 'bench', database: 'postgres', max: setting('pool', 20) });
pgPool.on('error', fail).on('connect', (client) => client.on('error', fail));
const utils = await makeWorkerUtils({ pgPool, logger });
await utils.migrate();

function fail(error) {
  console.error(error);
  process.exit(1);
}

function start(task) {
  const worker = {
    concurrentJobs: setting('concurrentJobs', 24),
    localQueue: { size: setting('localQueue', 500) },
    completeJobBatchDelay: 0,
    failJobBatchDelay: 0,
  };
  return run({ pgPool, logger, noHandleSignals: true, taskList: { task }, preset: { worker } });
}

function enqueue(first, count) {
  return count === 1
    ? utils.addJob('task', payload(first))
    : utils.addJobs(Array.from({ length: count }, (_, i) => ({ identifier: 'task', payload: payload(first + i) })));
}

async function enqueueWithAnOrder(id) {
  const client = await pgPool.connect();
  await client.query('begin');
  await client.query({ name: 'order', text: 'insert into orders values ($1)', values: [id] });
  await client.query({ name: 'add', text: "select graphile_worker.add_job('task', $1)", values: [payload(id)] });
  await client.query('commit');
  client.release();
}

async function preload(count) {
  for (let id = 0; id < count; id += 1000) {
    await enqueue(id, Math.min(1000, count - id));
  }
  await pgPool.query('vacuum analyze');
}

async function unfinished() {
  return Number((await pgPool.query('select count(*) from graphile_worker._private_jobs')).rows[0].count);
}

const workloads = {
  async drain() {
    const count = setting('n', 50_000);
    await preload(count);
    let started = 0;
    let began;
    await start(() => {
      began ??= performance.now();
      started++;
    });
    while (started < count || (await unfinished()) > 0) {
      await sleep(2);
    }
    return { perSecond: Math.round((count * 1000) / (performance.now() - began)) };
  },

  async e2e() {
    const batch = setting('batch', 1);
    const backlog = setting('backlog', 4000);
    const inTransaction = setting('transaction', 0) > 0;
    await pgPool.query('create table orders (id bigint primary key)');
    await preload(backlog);
    let started = 0;
    let next = backlog;
    let stored = backlog;
    await start(() => void started++);
    const client = async () => {
      for (;;) {
        while (next + batch - started > backlog) {
          await sleep(1);
        }
        const first = (next += batch) - batch;
        await (inTransaction ? enqueueWithAnOrder(first) : enqueue(first, batch));
        stored += batch;
      }
    };
    Array.from({ length: setting('clients', 16) }, () => client().catch(fail));
    const finished = async () => stored - (await unfinished());
    await sleep(setting('warmSeconds', 8) * 1000);
    const began = performance.now();
    const before = await finished();
    await sleep(setting('seconds', 5) * 1000);
    const millis = performance.now() - began;
    return { perSecond: Math.round((((await finished()) - before) * 1000) / millis) };
  },

  async latency() {
    const warm = setting('warm', 500);
    const count = setting('n', 200);
    const gapMs = setting('gapMs', 23);
    const sent = [];
    const times = [];
    await start(({ id }) => void (id >= warm && times.push(performance.now() - sent[id])));
    for (let id = 0; id < warm + count; id++) {
      sent[id] = performance.now();
      await enqueue(id, 1);
      await sleep(id < warm - 1 ? 2 : id < warm ? 500 : gapMs);
    }
    while (times.length < count) {
      await sleep(10);
    }
    times.sort((a, b) => a - b);
    const rank = (fraction) => Number(times[Math.ceil(fraction * count) - 1].toFixed(1));
    return { p50Ms: rank(0.5), p99Ms: rank(0.99) };
  },
};

const result = await (workloads[workload] ?? (() => fail(`unknown workload ${workload}`)))();
const unknown = Object.keys(given).filter((name) => !(name in settings));
if (unknown.length > 0) {
  fail(`unknown settings ${unknown}; there are ${Object.keys(settings)}`);
}
console.log(JSON.stringify({ contender: 'graphile-pg', workload, ...result, settings }));
process.exit(0);
