-- For wrk: replays a file of "METHOD PATH [FORM]" lines in a loop, and prints the result as JSON.
-- Arguments: the file, the line to start after, and a Cookie header.

local requests, position = {}, 0

function init(args)
  for line in io.lines(args[1]) do
    local method, path, form = line:match("^(%S+) (%S+) ?(.*)$")
    local headers = { Cookie = args[3] }
    if form ~= "" then
      headers["Content-Type"] = "application/x-www-form-urlencoded"
    end
    requests[#requests + 1] = wrk.format(method, path, headers, form ~= "" and form or nil)
  end
  position = tonumber(args[2])
end

function request()
  position = position % #requests + 1
  return requests[position]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"pages": %d, "microseconds": %d, "errors": %d, "p50": %d, "p99": %d}',
    summary.requests, summary.duration, errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    latency:percentile(50), latency:percentile(99)))
end
