// Calls every tool with the official client, which checks each result against the tool's output schema.
// Usage: node tour.js http | node tour.js stdio PATH-TO-CRONIQ. McpIT starts the server and a shell runner.
import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [transport, croniq] = process.argv.slice(2);
const { CRONIQ_URL, CRONIQ_API_KEY } = process.env;
const headers = { Authorization: `Bearer ${CRONIQ_API_KEY}` };

const client = new Client({ name: 'tour', version: '1' });
// Anything on stdout that is no message ends up here.
const faults = [];
client.onerror = (fault) => faults.push(fault);
await client.connect(
  transport === 'http'
    ? new StreamableHTTPClientTransport(new URL('/mcp', CRONIQ_URL), { requestInit: { headers } })
    : new StdioClientTransport({ command: croniq, args: ['mcp', '--mutations'], env: process.env }),
);
assert.equal(client.getServerVersion().name, 'croniq');
await client.ping();

const { tools } = await client.listTools();
const uncalled = new Set(tools.map((tool) => tool.name));
for (const { name, description, outputSchema, annotations } of tools) {
  assert.ok(description && outputSchema, name);
  if (/^(list|get)_/.test(name)) assert.equal(annotations.readOnlyHint, true, name);
  if (/^delete_/.test(name)) assert.equal(annotations.destructiveHint, true, name);
}

async function call(name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(result.isError, false, `${name}: ${result.content[0].text}`);
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
  uncalled.delete(name);
  return result.structuredContent;
}

async function finished({ execution_id }) {
  const execution = await call('get_execution', { execution_id, wait_ms: 30000 });
  return execution.completed_at ? execution : finished({ execution_id });
}

const job_key = `tour:${transport}`;
await call('create_job', { job_key, description: 'Grüße 🎉', timeout: '1m' });
assert.equal((await call('get_job', { job_key })).description, 'Grüße 🎉');
assert.equal((await call('update_job', { job_key, description: null })).description, undefined);
assert.equal((await call('deactivate_job', { job_key, reason: 'a tour' })).pause.reason, 'a tour');
const keys = async (filter) => (await call('list_jobs', filter)).items.map((job) => job.job_key);
await call('update_job', { job_key, tags: ['guided'] });
assert.deepEqual(await keys({ status: 'paused' }), [job_key]);
assert.deepEqual(await keys({ tag: 'guided', overdue: false }), [job_key]);
assert.deepEqual(await keys({ job_key: 'demo:f*' }), ['demo:fails']);
assert.deepEqual(await keys({ job_key: 'demo:f*', offset: 1 }), []);
assert.match((await call('export_croniqfile', { job_key })).text, /timeout 1m/);
await call('update_job', { job_key, schedules: [{ cron_expression: '0 4 29 2 *' }] });
await call('update_job', { job_key, schedules: [] });
assert.match((await call('list_job_revisions', { job_key })).revisions[0].before, /0 4 29 2/);
assert.equal((await call('list_sources')).items[0].name, 'server');
const files = [{ path: 'Croniqfile', text: 'job draft:a { every 1h }' }];
assert.equal((await call('plan_source', { name: 'draft', files })).changes[0].action, 'add');
assert.equal((await call('activate_job', { job_key })).is_active, true);
assert.ok((await call('list_jobs')).items.some((job) => job.job_key === job_key));

const { calendar_id } = await call('create_calendar', { name: transport, rules: 'exclude annual 12-25' });
await call('update_calendar', { calendar_id, timezone: 'Europe/Vienna' });
assert.equal((await call('get_calendar', { calendar_id })).timezone, 'Europe/Vienna');
assert.equal((await call('list_calendars')).items[0].name, transport);

const { trigger_id } = await call('create_schedule', { job_key, cron_expression: '0 0 29 2 *' });
await call('update_schedule', { trigger_id, calendar: transport });
assert.equal((await call('get_schedule', { trigger_id })).calendar, transport);
assert.equal((await call('list_schedules', { job_key })).items.length, 1);
assert.equal((await call('dashboard_forecast', { window_minutes: 30 })).window_minutes, 30);
const preview = await call('preview_schedule', { schedule: 'every day at 02:00', after: '2030-01-01T00:00:00Z' });
assert.equal(preview.next[0], '2030-01-01T02:00:00Z');
assert.equal((await call('validate_croniqfile', { text: '\njob a:b { evry 1 minute }' })).errors[0].line, 2);

const waiting = await call('enqueue_job', { job_key, execution_id: 'once' });
assert.equal((await call('enqueue_job', { job_key, execution_id: 'once' })).execution_id, waiting.execution_id);
assert.equal((await call('queue_status')).items[0].id, waiting.execution_id);
assert.equal((await call('cancel_execution', { execution_id: waiting.execution_id })).cancelled, true);
assert.equal((await call('list_executions', { job_key, state: 'cancelled' })).items.length, 1);

const failed = await finished(await call('job_trigger', { job_key: 'demo:fails' }));
assert.equal((await call('get_execution_logs', { execution_id: failed.id })).items[0].message, 'no luck');
assert.deepEqual((await call('get_execution_logs', { execution_id: failed.id, search: 'absent' })).items, []);
assert.equal((await call('get_log_status', { execution_id: failed.id })).lines, 1);
assert.equal((await call('list_dead_letters')).items[0].id, failed.id);
assert.match((await call('get_dead_letter', { dead_letter_id: failed.id })).error, /exit 3/);
const again = await finished(await call('dlq_retry', { dead_letter_id: failed.id }));
const { replayed } = await call('dlq_retry_bulk', { all: true, job_key: 'demo:*' });
assert.equal(replayed[0].dead_letter_id, again.id);
await call('delete_dead_letter', { dead_letter_id: (await finished(replayed[0])).id });

assert.equal((await call('get_alert_settings')).channels[0].name, 'ops');
await fetch(new URL('/v1/alerts/channels/ops/test', CRONIQ_URL), { method: 'POST', headers });
const alert_id = (await call('list_alerts')).items[0].delivery_id;
assert.equal((await call('get_alert', { alert_id })).state, 'delivered');
// Only one that failed can be sent again.
assert.equal((await client.callTool({ name: 'resend_alert', arguments: { alert_id } })).isError, true);
uncalled.delete('resend_alert');
await call('ack_alerts', { job_key: 'demo:fails', note: 'on it' });
assert.equal((await call('list_alert_acks')).items[0].note, 'on it');
await call('unack_alerts', { job_key: 'demo:fails' });
const snooze = await call('snooze_alerts', { until: new Date(Date.now() + 3600000).toISOString() });
assert.equal((await call('list_snoozes')).items[0].id, snooze.id);
await call('end_snooze', { snooze_id: snooze.id });

const past = { job_key: 'demo:past' };
await call('create_job', past);
await call('create_schedule', { ...past, cron_expression: 'every 1 hour' });
await call('create_schedule', { job_key, cron_expression: 'after demo:past' });
assert.deepEqual((await call('get_chain', past)).items[0].after, ['demo:past']);
const from = '2020-01-01T00:00:00Z';
const backfill = await call('start_backfill', { ...past, from, to: '2020-01-01T09:00:00Z', force: true });
assert.equal((await call('list_backfills', past)).items[0].total, 10);
assert.equal((await call('explain_job', { ...past, at: from })).reason, 'waiting_for_runner');
assert.equal((await call('cancel_backfill', { backfill_id: backfill.id })).state, 'cancelled');
assert.equal((await call('get_round', { ...past, at: from })).steps[0].execution.state, 'cancelled');
assert.equal((await call('rerun_from', { ...past, at: from, dry_run: true })).runs[1].job_key, job_key);
const task = { job_key: past.job_key, task_id: 'order-42' };
assert.equal((await call('put_task', { ...task, run_at: '2999-01-01T00:00:00Z', payload: { order: 42 } })).created, true);
assert.equal((await call('get_task', task)).metadata.payload, '{"order":42}');
assert.equal((await call('cancel_task', task)).state, 'cancelled');
const note = await call('add_note', { job_key: past.job_key, kind: 'idea', body: 'Run it earlier' });
assert.equal((await call('list_notes', { job_key: past.job_key })).items[0].body, 'Run it earlier');
await call('delete_note', { note_id: note.id });
assert.equal((await call('get_job_trend', { job_key: past.job_key, window: '7d' })).buckets.length, 7);
assert.match((await client.callTool({ name: 'create_job', arguments: past })).content[0].text, /^job_exists/);
assert.match((await client.callTool({ name: 'delete_job', arguments: past })).content[0].text, /^in_use/);
await call('delete_job', { ...past, force: true });
assert.deepEqual((await call('list_retired_jobs')).items, []);
await call('needs_attention');

const poll = JSON.stringify({ runner_id: 'visitor', capabilities: [], max_inflight: 1, inflight: [], wait_ms: 0 });
assert.equal((await fetch(new URL('/v1/work/poll', CRONIQ_URL), { method: 'POST', headers, body: poll })).status, 200);
assert.equal((await call('get_runner', { runner_id: 'visitor' })).status, 'online');
assert.equal((await call('drain_runner', { runner_id: 'visitor' })).drained, true);
assert.equal((await call('resume_runner', { runner_id: 'visitor' })).drained, false);
await call('delete_runner', { runner_id: 'visitor' });
assert.equal((await call('list_runners')).items.length, 1);

await call('delete_schedule', { trigger_id });
await call('delete_calendar', { calendar_id });
await call('rename_job', { job_key, new_key: 'tour:renamed' });
await call('rename_job', { job_key: 'tour:renamed', new_key: job_key });
await call('delete_job', { job_key });
const missing = await client.callTool({ name: 'get_job', arguments: { job_key } });
assert.equal(missing.isError, true);
assert.match(missing.content[0].text, /there is no job/);

assert.deepEqual([...uncalled], []);
assert.deepEqual(faults, []);
await client.close();
console.log(`called all ${tools.length} tools`);
