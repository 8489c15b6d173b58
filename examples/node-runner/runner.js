// Declares a job on a server, and runs it until Ctrl-C. It keeps all the rules of the runner protocol.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import EventBus from '@vertx/eventbus-bridge-client.js';

const url = process.env.CRONIQ_SERVER_URL ?? 'http://localhost:4000';
const runner = { runner_id: 'node', instance_id: randomUUID(), job_keys: ['demo:node'] };
const MILLIS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

async function handle(work, log, signal) {
  console.log(`running ${work.execution_id}`);
  await log('hello from Node');
  await sleep(Number(work.metadata.sleep_ms ?? 0), null, { signal });
}

/** Opens the bridge, and gives a function that calls an address on it. */
async function connect(onClose) {
  const headers = { Authorization: `ApiKey ${process.env.CRONIQ_API_KEY}` };
  const response = await fetch(`${url}/v1/auth/ticket`, { method: 'POST', headers });
  const { ticket, message } = await response.json();
  if (!response.ok) throw Object.assign(new Error(message), { failureCode: response.status });

  const bus = new EventBus(`${url}/eventbus?ticket=${ticket}`, { transports: ['websocket'] });
  const waiting = new Set();
  bus.onclose = () => {
    onClose();
    waiting.forEach((reject) => reject(new Error('the connection is closed')));
  };
  await new Promise((resolve, reject) => {
    waiting.add(reject);
    bus.onopen = resolve;
  });
  return (address, body) =>
    new Promise((resolve, reject) => {
      waiting.add(reject);
      bus.send(address, body, (refusal, reply) => {
        waiting.delete(reject);
        if (refusal) reject(refusal);
        else resolve(reply.body);
      });
    });
}

let bridge;

/** Calls until the server answers. A refusal is thrown. */
async function call(address, body) {
  for (let pause = 100; ; pause = Math.min(2 * pause, 2000)) {
    try {
      bridge ??= connect(() => (bridge = null));
      const send = await bridge.catch((error) => {
        bridge = null;
        throw error;
      });
      return await send(address, typeof body === 'function' ? body() : body);
    } catch (error) {
      if (error.failureCode < 500) throw error;
      console.error(error.message);
      await sleep(pause);
    }
  }
}

/** Each attempt, from its arrival until the server has its result. */
const held = new Map();

async function attempt(work) {
  const { execution_id } = work;
  const stop = new AbortController();
  held.set(execution_id, stop);
  const [, amount, unit] = /(\d+)(\D+)/.exec(work.timeout);
  const timer = amount > 0 ? setTimeout(() => stop.abort('timed out'), amount * MILLIS[unit]) : undefined;
  const log = (message) => call('croniq.work.events', { execution_id, events: [{ message }] });
  const result = await handle(work, log, stop.signal).then(
    () => ({ status: 'success' }),
    (error) => ({ status: 'failure', error: stop.signal.reason ?? error.message }),
  );
  clearTimeout(timer);
  await call('croniq.work.ack', { runner_id: runner.runner_id, execution_id, ...result });
  held.delete(execution_id);
}

// A refusal that nobody catches, such as a 401 or a 409, ends the process.
let leaving = false;
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => {
    leaving = true;
    call('croniq.work.poll', { ...runner, max_inflight: 0, recall: true });
  });
}

await call('croniq.jobs.register', { job_key: 'demo:node', schedule: 'every 2 seconds' });
// One poll is open at a time, so all before it are settled.
let number = 0;
const listing = () => ({ ...runner, inflight: [...held.keys()], settled: number, number: ++number });
while (!leaving || held.size > 0) {
  const poll = () => ({ ...listing(), max_inflight: leaving ? held.size : 1, wait_ms: 30_000 });
  const { work, cancel } = await call('croniq.work.poll', poll);
  work.filter((item) => !held.has(item.execution_id)).forEach(attempt);
  cancel.forEach((id) => held.get(id)?.abort('cancelled'));
}
await call('croniq.work.poll', { ...listing(), leaving });
process.exit();
