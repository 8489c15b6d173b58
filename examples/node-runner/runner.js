// Declares a job on a server, and runs it until Ctrl-C.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import EventBus from '@vertx/eventbus-bridge-client.js';

const url = process.env.CRONIQ_SERVER_URL ?? 'http://localhost:4000';
const runner = { runner_id: 'node', instance_id: randomUUID(), job_keys: ['demo:node'] };

async function handle(work, log) {
  console.log(`running ${work.execution_id}`);
  await log('hello from Node');
}

/** Opens the bridge, and gives a function that calls an address on it. */
async function connect() {
  const headers = { Authorization: `ApiKey ${process.env.CRONIQ_API_KEY}` };
  const response = await fetch(`${url}/v1/auth/ticket`, { method: 'POST', headers });
  const { ticket, message } = await response.json();
  if (!response.ok) throw Object.assign(new Error(message), { failureCode: response.status });

  const bus = new EventBus(`${url}/eventbus?ticket=${ticket}`, { transports: ['websocket'] });
  const waiting = new Set();
  bus.onclose = () => waiting.forEach((reject) => reject(new Error('the connection is closed')));
  await new Promise((resolve, reject) => {
    waiting.add(reject);
    bus.onopen = resolve;
  });
  const call = (address, body) =>
    new Promise((resolve, reject) => {
      waiting.add(reject);
      bus.send(address, body, (refusal, reply) => {
        waiting.delete(reject);
        if (refusal) reject(refusal);
        else resolve(reply.body);
      });
    });
  return { call, close: () => bus.close() };
}

async function attempt(work, call) {
  const { execution_id } = work;
  try {
    await handle(work, (message) => call('croniq.work.events', { execution_id, events: [{ message }] }));
    return { execution_id, status: 'success' };
  } catch (error) {
    return { execution_id, status: 'failure', error: error.message };
  }
}

// Results are kept until a poll has carried them, also over a reconnect.
let acks = [];
for (;;) {
  let bridge;
  try {
    bridge = await connect();
    await bridge.call('croniq.jobs.register', { job_key: 'demo:node', schedule: 'every 2 seconds' });
    for (;;) {
      const { work } = await bridge.call('croniq.work.poll', { ...runner, acks });
      acks = await Promise.all(work.map((item) => attempt(item, bridge.call)));
    }
  } catch (error) {
    console.error(error.message);
    if (error.failureCode < 500) process.exit(1);
    bridge?.close();
    await sleep(1000);
  }
}
