# From a bare Windows 11 to a validated PyTorch: get WSL ready, then hand over to ./run. In this folder, type
#
#   powershell -ExecutionPolicy Bypass -File run.ps1 [-Distro NAME] [-User NAME] [-WhatIf] [command] [arguments]
#
# The command is setup unless another is given. It and the arguments go to ./run as they are.
$ErrorActionPreference = 'Stop'
$files = Join-Path $PSScriptRoot 'roles/rocm_bootstrap/files'
$needs = Get-Content -Raw -LiteralPath (Join-Path $files 'needs.json') | ConvertFrom-Json
$wanted = @{ needs = $needs; distro = $needs.distro; interactive = $true; folder = $PSScriptRoot; command = @() }

# No param block, which would take Ansible's -e and -i for its own.
for ($at = 0; $at -lt $args.Count; $at++) {
    switch -Exact ([string] $args[$at]) {
        '-Distro' { $wanted.distro = [string] $args[++$at] }
        '-User' { $wanted.user = [string] $args[++$at] }
        '-WhatIf' { $wanted.check = $true }
        default { $wanted.command += $args[$at] -join ',' }
    }
}
if (-not $wanted.command -or $wanted.command[0].StartsWith('-')) { $wanted.command = @('setup') + $wanted.command }

$settings = [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes((ConvertTo-Json $wanted -Depth 4)))
$result = & (Join-Path $files 'Initialize-Wsl.ps1') -Settings $settings

if ($wanted.check) {
    $result.steps | ForEach-Object { Write-Host "Would $_" }
    Write-Host "Nothing was changed. State afterwards: $($result.state)."
} elseif ($result.state -eq 'reboot') {
    # Through a file, since Windows takes only 260 characters for a command at login.
    $words = @($PSCommandPath) + $args | ForEach-Object {
        "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($_ -join ',') + "'"
    }
    $resume = Join-Path $env:LOCALAPPDATA 'gfxlab-rocm/resume.ps1'
    [IO.File]::WriteAllText($resume, "& $($words -join ' ')", [Text.Encoding]::UTF8)
    $key = 'HKCU:\Software\Microsoft\Windows\CurrentVersion\RunOnce'
    if (-not (Test-Path $key)) { $null = New-Item $key }
    Set-ItemProperty $key gfxlab-rocm "powershell.exe -NoExit -ExecutionPolicy Bypass -File `"$resume`""
    Write-Host 'Restart Windows now, with Restart and not Shut down. Setup continues when you sign in again.'
    exit 3
}
exit [int] ($result.state -in 'blocked', 'failed')
