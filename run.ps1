# From a bare Windows 11 to a validated PyTorch: get WSL ready, then hand over to ./run.
$usage = @'
Usage: powershell -ExecutionPolicy Bypass -File run.ps1 [-Distro NAME] [-User NAME] [-WhatIf] [command] [arguments]

Installs WSL and Ubuntu if they are missing, puts the command gfxlab there, and starts it. The command is setup unless you give another;
"run.ps1 help" lists them. -WhatIf only says what would be done on Windows.

These hold for the downloads on Windows and for those in Ubuntu:

  -e rocm_mirror_preset=tuna              mirrors in China; or aliyun
  -e rocm_proxy=http://proxy:3128         by default https_proxy, else the proxy in Windows' settings
  -e rocm_ca_file=C:\company.pem          a CA to trust
  -e rocm_mirror_github=URL               a mirror of GitHub

Files that you have downloaded yourself:

  -e rocm_bootstrap_msi=PATH              WSL's installer
  -e rocm_bootstrap_image=PATH            Ubuntu's .wsl file
'@
$ErrorActionPreference = 'Stop'
if ($args -and $args[0] -in '-h', '--help', '-Help', '-?', '/?') { return $usage }
. "$PSScriptRoot/tools/launcher/windows/Arguments.ps1"
. "$PSScriptRoot/tools/launcher/windows/Handover.ps1"

# No param block, which would take Ansible's -e and -i for its own. PowerShell makes a list of a word with commas.
$given = @($args | ForEach-Object { $_ -join ',' })
$files = Join-Path $PSScriptRoot 'roles/rocm_bootstrap/files'
try {
    $wanted = Read-Arguments $given (Get-Content -Raw -LiteralPath (Join-Path $files 'needs.json') | ConvertFrom-Json)
} catch {
    Write-Host "error: $($_.Exception.Message)"
    exit 2
}
$result = . (Join-Path $files 'Initialize-Wsl.ps1') $wanted

$goesOn = $result.state -eq 'ready' -and -not $wanted.what_if -and -not ($wanted.check -and $result.changed)
if ($goesOn) { $variables = Get-HandedVariables }
foreach ($finding in $result.findings) {
    Write-Host "`n$($finding.severity.ToUpperInvariant()): $($finding.summary) [$($finding.id)]"
    Write-Host "  Seen: $($finding.evidence)`n  Next: $($finding.remedy)`n"
}
if ($goesOn) { exit [int] -not (Start-Launcher $PSScriptRoot $variables) }
if ($wanted.check) {
    if ($wanted.asks_help) { Write-Host "$usage`n`nThe commands can be listed once WSL is ready.`n" }
    $result.steps | ForEach-Object { Write-Host "Would $_" }
    Write-Host "Nothing was changed. State afterwards: $($result.state)."
} elseif ($result.state -eq 'reboot') {
    Write-Host "Restart Windows now, with Restart and not Shut down. $(Register-Resume $PSCommandPath $given)"
    exit 3
}
exit [int] ($result.state -eq 'blocked')
