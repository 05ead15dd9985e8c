# Runs one program once for each period, on a host that has only PowerShell. Start it with -File:
#
#   resumegate.ps1 run JOB CRON TIME_ZONE PROGRAM [ARGUMENT...]   at the job's scheduled times
#   resumegate.ps1 resume JOB PROGRAM [ARGUMENT...]               every minute
#
# It exits with the program's code, or with 75 if it ran nothing and says why.
# Keep this file in ASCII: Windows PowerShell would read anything else in the system's code page.

$ErrorActionPreference = 'Stop'
function Say($text) { [Console]::Error.WriteLine("resumegate: $text") }
function Refuse($why) { Say "Nothing was run. $why"; exit 75 }

# Each of our calls is safe to repeat, so it tries again while the server is away. The reply is read as lines,
# because ConvertFrom-Json would turn a period's name into a date.
function Call($method, $path, $body) {
  $clock = [Diagnostics.Stopwatch]::StartNew()
  while ($true) {
    $request = [Net.Http.HttpRequestMessage]::new($method, "$($env:RESUMEGATE_URL.TrimEnd('/'))/api/v1/$path")
    if ($body) {
      $json = ConvertTo-Json $body -Depth 5
      $request.Content = [Net.Http.StringContent]::new($json, [Text.Encoding]::UTF8, 'application/json')
    }
    try {
      $reply = $client.SendAsync($request).GetAwaiter().GetResult()
      $answer = @{ detail = "The reply, with status $([int]$reply.StatusCode), is not Resumegate's." }
      foreach ($line in $reply.Content.ReadAsStringAsync().Result.Split("`n")) {
        $name, $value = $line -split '=', 2
        $answer[$name] = $value
      }
      $answer.http = [int]$reply.StatusCode
    } catch {
      $answer = @{ http = 503; detail = "The server is out of reach: $($_.Exception.GetBaseException().Message)" }
    }
    $isAway = $answer.http -ge 500 -or $answer.http -in 408, 429
    if (-not $isAway -or $clock.Elapsed.TotalSeconds -ge $retrySeconds) { return $answer }
    Start-Sleep 1
  }
}

function Require($answer) { if ($answer.http -ge 300) { Refuse $answer.detail }; $answer }

# Runs the program, for a run that the server has just allowed.
function Conduct($command, $period, $silenceSeconds) {
  $record = $run + @{ period = $period }
  $env:RESUMEGATE_TOKEN = $null
  $env:RESUMEGATE_JOB, $env:RESUMEGATE_PERIOD, $env:RESUMEGATE_RUN_ID = $job, $period, $run.runId
  # Windows PowerShell takes the arguments only as one line.
  $words = $command | Select-Object -Skip 1 | ForEach-Object {
    if ($_ -match '^[^\s"]+\z') { $_ } else { '"' + ($_ -replace '(\\*)"', '$1$1\"' -replace '(\\+)\z', '$1$1') + '"' }
  }
  $start = [Diagnostics.ProcessStartInfo]::new($command[0], $words -join ' ')
  $start.UseShellExecute = $false
  try { $process = [Diagnostics.Process]::Start($start) } catch {
    $why = $_.Exception.GetBaseException().Message
    $notDone = @(@{ stage = 'run'; state = 'not_done' })
    $null = Call POST records ($record + @{ status = 'failed'; failedStage = 'run'; effects = $notDone; reason = $why })
    Refuse $why
  }
  $beat = [Math]::Min(60000, 250 * [double]$silenceSeconds)
  while (-not $process.WaitForExit([int]$beat)) { $null = Call POST records ($record + @{ status = 'running' }) }

  $code = $process.ExitCode
  $end = if ($code -eq 0) { @{ status = 'succeeded'; lastStage = 'run' } } else { @{ status = 'failed'; failedStage = 'run' } }
  $answer = Call POST records ($record + $end + @{ exitCode = $code })
  if (-not $answer.accepted) { Say "The run's end was not reported, so its outcome will be unknown. $($answer.detail)" }
  exit $code
}

function Start-Run($cron, $timeZone, $command) {
  $lease = $run + @{ stages = $stages; startedAt = [DateTime]::UtcNow.ToString('o') }
  $definition = @{ schedule = @{ cron = $cron; timeZone = $timeZone }; stages = $stages; resume = @{ via = 'agent' } }
  $answer = Require (Call PUT "${jobPath}?runner=wrapped" $definition)
  $answer.Keys -like 'warnings.*' | ForEach-Object { Say $answer[$_] }
  while (($answer = Require (Call POST leases $lease)).askAgainSeconds) { Start-Sleep ([int]$answer.askAgainSeconds) }
  if ($answer['refusal.message']) { Refuse $answer['refusal.message'] }
  if ($answer.granted -ne 'true') { Refuse $answer.detail }
  Conduct $command $answer.period $answer['job.silenceSeconds']
}

function Start-Resume($command) {
  $clock = [Diagnostics.Stopwatch]::StartNew()
  while ($true) {
    $answer = Require (Call POST orders/wait @{ agent = $run.host; jobs = @($job); probes = $true })
    if ($order = $answer['items.0.id']) { break }
    # The stop's page would otherwise go on waiting for an inspection.
    if ($answer['probes.0.id']) {
      $null = Call POST probes @{
        agent = $run.host; job = $job; period = $answer['probes.0.period']; version = [int]$answer['probes.0.version']
        round = [int]$answer['probes.0.round']; findings = @(@{ probe = 'process'; result = 'cannot_tell' })
      }
    }
    if ($clock.Elapsed.TotalSeconds -ge 45) { exit 0 }
    Start-Sleep 1
  }
  $silenceSeconds = (Require (Call GET $jobPath)).silenceSeconds
  $claim = @{ claim = [Guid]::NewGuid().ToString() }
  $answer = Call POST "orders/$order/claim" ($claim + @{ agent = $run.host })
  if ($answer.http -eq 409) { exit 0 } # Another host has it, or it has ended.
  $fields = @((Require $answer).Keys)
  if (($fields -like 'order.run.*').Count -ne ($fields -like 'order.stages.*.name').Count -or $fields -like 'order.continuedStages.*') {
    $why = 'The resume request leaves out work that is done, and this host can only run the whole command.'
    $null = Call POST "orders/$order/decline" ($claim + @{ reason = $why; decline = @{ code = 'stages_differ' } })
    Refuse $why
  }
  $answer = Require (Call POST "orders/$order/start" ($claim + $run + @{ stages = $stages }))
  if ($answer.runId -ne $run.runId) { Refuse $answer.detail }
  $env:RESUMEGATE_ORDER_ID = $order
  Conduct $command $answer.period $silenceSeconds
}

# $args would have an argument such as --url=https://example.com in two pieces.
$given = [Environment]::GetCommandLineArgs()
$at = 1
while ($at -lt $given.Count -and $given[$at] -notlike '*.ps1') { $at++ }
$verb, $job, $rest = $given | Select-Object -Skip ($at + 1)
$rest = @($rest | Where-Object { $null -ne $_ })
if (-not (($verb -eq 'run' -and $rest.Count -ge 3) -or ($verb -eq 'resume' -and $rest.Count -ge 1))) {
  Refuse 'Use -File resumegate.ps1 with: run JOB CRON TIME_ZONE PROGRAM [ARGUMENT...], or: resume JOB PROGRAM [ARGUMENT...]'
}
if (-not ($env:RESUMEGATE_URL -and $env:RESUMEGATE_TOKEN)) { Refuse 'Set RESUMEGATE_URL and RESUMEGATE_TOKEN.' }

Add-Type -AssemblyName System.Net.Http
# An older Windows has a fixed list of protocols, without TLS 1.2.
if ([int][Net.ServicePointManager]::SecurityProtocol) { [Net.ServicePointManager]::SecurityProtocol = 'Tls12' }
$client = [Net.Http.HttpClient]::new()
$client.Timeout = [TimeSpan]::FromSeconds(40)
$client.DefaultRequestHeaders.Add('Accept', 'text/plain')
$null = $client.DefaultRequestHeaders.TryAddWithoutValidation('Authorization', "Bearer $env:RESUMEGATE_TOKEN")
$retrySeconds = if ($env:RESUMEGATE_RETRY_SECONDS) { [int]$env:RESUMEGATE_RETRY_SECONDS } else { 60 }

$jobPath = "jobs/$([Uri]::EscapeDataString($job))"
$run = @{ job = $job; runId = [Guid]::NewGuid().ToString(); host = [Environment]::MachineName }
$stages = @(@{ name = 'run'; kind = 'save' })
if ($verb -eq 'run') { Start-Run $rest[0] $rest[1] @($rest | Select-Object -Skip 2) } else { Start-Resume $rest }
