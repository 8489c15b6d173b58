-- For wrk: one POST /v1/trigger a request, to 200 jobs in turn.
local requests, sent = {}, 0

function init()
  for job = 0, 199 do
    requests[job] = wrk.format("POST", nil, nil, string.format('{"job_key":"bench:job-%d"}', job))
  end
end

function request()
  sent = sent + 1
  return requests[sent % 200]
end

function done(summary, latency)
  local failed = 0
  for _, count in pairs(summary.errors) do failed = failed + count end
  io.stderr:write(string.format("%d %.0f %.1f", failed, summary.requests * 1e6 / summary.duration, latency:percentile(99) / 1e3))
end
