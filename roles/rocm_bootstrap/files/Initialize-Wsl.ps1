#!/usr/bin/env pwsh
# Get WSL ready on this Windows: check the machine, enable WSL, and install a distro with a user.
# It is safe to run again, and continues after a reboot. run.ps1 and the role rocm_bootstrap call it.
#
# It is one file, since the module script copies no more; ASCII, since Windows PowerShell 5.1 reads a file without a
# byte order mark in the local code page; and it never reads wsl.exe's words, which are translated.
param(
    # JSON in Base64, so that no shell on the way can alter it. See ../tasks/main.yml for the keys.
    [Parameter(Mandatory = $true)] [string] $Settings
)
$ErrorActionPreference = 'Stop'
$wanted = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($Settings)) | ConvertFrom-Json
$result = @{ state = 'ready'; changed = $false; steps = @(); findings = @(); distro = $wanted.distro; user = $null }
$rebootMark = Join-Path $env:LOCALAPPDATA 'gfxlab-rocm/reboot-asked'
$system = Get-CimInstance Win32_OperatingSystem
$thisBoot = $system.LastBootUpTime.ToUniversalTime().Ticks

function Add-Finding([string] $Severity, [string] $Id, [string] $Summary, [string] $Evidence, [string] $Remedy) {
    $result.findings += @{ id = $Id; severity = $Severity; summary = $Summary; evidence = $Evidence; remedy = $Remedy }
    if ($Severity -eq 'blocker') { $result.state = 'blocked' }
}

# Notes a change, and says whether to make it.
function Start-Step([string] $Text) {
    $result.changed = $true
    $result.steps += $Text
    if ($wanted.interactive -and -not $wanted.check) { Write-Host "Now: $Text" }
    -not $wanted.check
}

# System32's wsl.exe only passes calls on to this one, and cannot do so over SSH or WinRM.
function Get-InstalledWsl {
    Join-Path $env:ProgramFiles 'WSL/wsl.exe' | Where-Object { Test-Path -LiteralPath $_ }
}

# By Windows' rules for a command line. PowerShell 5.1 would drop the quotation marks within an argument.
function ConvertTo-Argument([string] $Text) {
    if ($Text -match '^[^\s"]+$') { return $Text }
    '"' + ($Text -replace '(\\*)"', '$1$1\"' -replace '(\\+)$', '$1$1') + '"'
}

# With -Attached the user sees the output and can type. Otherwise it is returned: wsl.exe's own is UTF-16.
function Invoke-Wsl([string[]] $Arguments, [switch] $Attached, [switch] $MayFail) {
    $start = New-Object Diagnostics.ProcessStartInfo
    $start.FileName = @(@(Get-InstalledWsl) + (Join-Path $env:SystemRoot 'System32/wsl.exe'))[0]
    $start.Arguments = @($Arguments | ForEach-Object { ConvertTo-Argument $_ }) -join ' '
    $start.UseShellExecute = $false
    $start.RedirectStandardInput = $start.RedirectStandardOutput = -not $Attached
    $start.EnvironmentVariables['WSL_DISABLE_WARNINGS'] = '1'
    $process = [Diagnostics.Process]::Start($start)
    $text = ''
    if (-not $Attached) {
        $process.StandardInput.Close()
        $output = New-Object IO.MemoryStream
        $process.StandardOutput.BaseStream.CopyTo($output)
        $bytes = $output.ToArray()
        $encoding = if ($bytes -contains 0) { [Text.Encoding]::Unicode } else { [Text.Encoding]::UTF8 }
        $text = $encoding.GetString($bytes).Trim()
    }
    $process.WaitForExit()
    if ($process.ExitCode -ne 0 -and -not $MayFail) { throw "wsl $($start.Arguments) failed. $text" }
    @{ Ok = $process.ExitCode -eq 0; Text = $text }
}

function Invoke-AsRoot([string[]] $Command, [switch] $Attached, [switch] $MayFail) {
    $arguments = @('--distribution', $wanted.distro, '--user', 'root', '--exec') + $Command
    Invoke-Wsl $arguments -Attached:$Attached -MayFail:$MayFail
}

function Get-Distro {
    Get-ItemProperty 'HKCU:\Software\Microsoft\Windows\CurrentVersion\Lxss\*' -ErrorAction SilentlyContinue |
        Where-Object { $_.DistributionName -eq $wanted.distro }
}

function Test-Machine {
    if ($wanted.distro -notmatch '^[A-Za-z0-9][A-Za-z0-9._-]*$' -or "$($wanted.user)" -cnotmatch '^([a-z_][a-z0-9_-]{0,31})?$') {
        Add-Finding blocker setting_invalid 'The name of the distro or of the user cannot be used.' `
            "$($wanted.distro), $($wanted.user)" 'Give names such as Ubuntu-24.04, and student in lowercase letters.'
    }
    if ([int] $system.BuildNumber -lt $wanted.needs.build) {
        Add-Finding blocker windows_too_old 'ROCm in WSL needs Windows 11 22H2 or later.' `
            "Windows build $($system.BuildNumber)" 'Run Windows Update, or use native Linux.'
    }
    # Under a running hypervisor, the processor no longer reports the feature.
    if (-not ((Get-CimInstance Win32_ComputerSystem).HypervisorPresent -or
            @(Get-CimInstance Win32_Processor)[0].VirtualizationFirmwareEnabled)) {
        Add-Finding blocker virtualisation_off 'Virtualization is turned off, and WSL needs it.' `
            'The firmware does not offer it.' 'Turn on SVM Mode, or Intel VT-x, in the UEFI settings.'
    }
    $adapters = @(Get-CimInstance Win32_VideoController)
    $cards = @($adapters | Where-Object { $_.PNPDeviceID -match 'VEN_1002' })
    $newest = $cards | ForEach-Object { $_.DriverVersion -as [version] } | Sort-Object | Select-Object -Last 1
    if (-not $cards) {
        Add-Finding warning no_amd_gpu 'This machine has no AMD GPU.' "It has: $($adapters.Name -join ', ')" `
            'Setup offers CPU PyTorch, with -e rocm_torch_build=cpu.'
    } elseif ($newest -lt [version] $wanted.needs.driver) {
        Add-Finding warning windows_driver_old 'The AMD driver is missing, or older than ROCm in WSL expects.' `
            "It is $newest. RX 5000 and 6000 cards have lower numbers, and need only the newest Adrenalin." `
            "Install $($wanted.needs.driver_name) or a later one, and restart Windows."
    }
}

function Request-Reboot {
    $result.state = 'reboot'
    if ($wanted.check) { return }
    $null = New-Item -ItemType Directory -Force -Path (Split-Path $rebootMark)
    Set-Content -LiteralPath $rebootMark -Value $thisBoot
}

function Install-Wsl {
    $askedAt = if (Test-Path -LiteralPath $rebootMark) { [long] (Get-Content -LiteralPath $rebootMark) }
    if ($askedAt -and [Math]::Abs($askedAt - $thisBoot) -lt [TimeSpan]::TicksPerSecond * 10) { return Request-Reboot }

    $feature = Get-CimInstance Win32_OptionalFeature -Filter "Name='VirtualMachinePlatform'"
    if ($feature.InstallState -ne 1 -or -not (Get-InstalledWsl)) {
        if (Start-Step 'enable WSL') { $null = Invoke-Wsl '--install', '--no-distribution' -Attached:$wanted.interactive }
        if ($feature.InstallState -ne 1) { return Request-Reboot }
    }
    if (-not (Start-Step "update WSL and install $($wanted.distro)")) { return }
    $null = Invoke-Wsl '--update' -Attached:$wanted.interactive
    $null = Invoke-Wsl '--install', $wanted.distro, '--no-launch' -Attached:$wanted.interactive
    # While a feature waits for a reboot, that command exits with 0 and installs nothing.
    if (Get-Distro) {
        if ($askedAt) { Remove-Item -LiteralPath $rebootMark }
    } elseif ($askedAt) {
        throw "wsl --install reported no error, but did not install $($wanted.distro), even after a reboot."
    } else {
        Request-Reboot
    }
}

function Update-Wsl {
    if ($wanted.check) { return $null = Start-Step 'update WSL, if there is a newer one' }
    $before = (Invoke-Wsl '--version').Text
    $null = Invoke-Wsl '--update'
    if ((Invoke-Wsl '--version').Text -ne $before) { $null = Start-Step 'update WSL' }
}

# A launch without a command would ask for a user; nobody may be there to answer.
function Add-User {
    $result.user = (Invoke-Wsl '--distribution', $wanted.distro, '--exec', 'id', '-un').Text
    if ($result.user -ne 'root') { return }
    $name = $wanted.user
    if (-not $name) { $name = ($env:USERNAME.ToLowerInvariant() -creplace '[^a-z0-9_-]', '' -creplace '^[^a-z]+', '') }
    if ($name -cnotmatch '^.{1,32}$' -or $name -in 'root', 'admin') { $name = 'student' }
    $first = (Invoke-AsRoot 'id', '-un', '1000' -MayFail).Text
    if ($first -and $first -ne $name) { return } # root is somebody's choice
    $result.user = $name
    if (-not (Start-Step "create the user $name")) { return }
    if (-not $first) { $null = Invoke-AsRoot 'useradd', '--create-home', '--shell', '/bin/bash', '--groups', 'adm,sudo', $name }
    if ($wanted.interactive) {
        Write-Host "Choose a password for $name. sudo will ask for it. Nothing shows while you type."
        $null = Invoke-AsRoot 'passwd', $name -Attached
    }
    $null = Invoke-Wsl '--manage', $wanted.distro, '--set-default-user', $name # last, so that an interrupted run is repeated
}

function Restart-Wsl {
    $config = Get-Item -Force -LiteralPath (Join-Path $env:USERPROFILE '.wslconfig') -ErrorAction SilentlyContinue
    $running = Invoke-Wsl '--list', '--running', '--quiet' -MayFail
    if (-not ($config -and $running.Ok -and $running.Text)) { return }
    $seconds = [double] ((Invoke-AsRoot 'cat', '/proc/uptime').Text -split ' ')[0]
    if ($config.LastWriteTimeUtc -gt [DateTime]::UtcNow.AddSeconds(-$seconds) -and (Start-Step 'shut WSL down for .wslconfig')) {
        $null = Invoke-Wsl '--shutdown'
    }
}

# diskpart is in every edition of Windows. A sparse disk would shrink by itself, but WSL has disabled that as unsafe.
function Compress-Disk {
    $distro = Get-Distro
    $file = @(@($distro.VhdFileName) + 'ext4.vhdx' | Where-Object { $_ })[0]
    $disk = Get-Item -LiteralPath (Join-Path ($distro.BasePath -replace '^\\\\\?\\', '') $file)
    $used = [long] ((Invoke-AsRoot 'df', '--block-size=1', '--output=used', '/').Text -split '\s+')[-1]
    if ($disk.Length - $used -lt 4GB -or -not (Start-Step "compact $($disk.FullName)")) { return }
    $null = Invoke-AsRoot 'fstrim', '--all'
    $null = Invoke-Wsl '--shutdown'
    $script = [IO.Path]::GetTempFileName()
    $lines = "select vdisk file=`"$($disk.FullName)`"", 'attach vdisk readonly', 'compact vdisk noerr', 'detach vdisk'
    [IO.File]::WriteAllLines($script, $lines, [Text.Encoding]::Default)
    try {
        $output = & (Join-Path $env:SystemRoot 'System32/diskpart.exe') /s $script
    } finally {
        Remove-Item -LiteralPath $script
    }
    if ($LASTEXITCODE -ne 0 -or (Get-Item -LiteralPath $disk.FullName).Length -ge $disk.Length) {
        throw "diskpart did not shrink the disk. It needs an administrator, and no program may be using WSL. $output"
    }
}

try {
    Test-Machine
    if ($result.state -eq 'ready') {
        if (-not (Get-Distro)) { Install-Wsl } elseif ($wanted.update) { Update-Wsl }
    }
    $distro = Get-Distro
    if ($result.state -eq 'ready' -and $distro -and -not ($distro.Flags -band 8)) {
        Add-Finding blocker wsl1 'The distro runs in WSL1, which cannot use the GPU.' $wanted.distro `
            "Back it up, and run wsl --set-version $($wanted.distro) 2."
    }
    if ($result.state -eq 'ready' -and $distro) {
        Add-User
        if ($wanted.restart) { Restart-Wsl }
        if ($wanted.compact) { Compress-Disk }
    }
} catch {
    Add-Finding blocker wsl_command_failed 'WSL could not be made ready.' $_.Exception.Message `
        'Fix that error, then run the command again. Enabling WSL needs an administrator, and installing needs the network.'
}

if (-not $wanted.interactive) {
    # In ASCII, which every code page passes.
    $escape = { param($match) '\u{0:x4}' -f [int] $match.Value[0] }
    return [regex]::Replace((ConvertTo-Json $result -Compress -Depth 4), '[^ -~]', $escape)
}
foreach ($finding in $result.findings) {
    Write-Host "`n$($finding.severity.ToUpperInvariant()): $($finding.summary) [$($finding.id)]"
    Write-Host "  Seen: $($finding.evidence)`n  Next: $($finding.remedy)`n"
}
if ($result.state -eq 'ready' -and -not $wanted.check) {
    $launch = @('--distribution', $wanted.distro, '--cd', $wanted.folder, '--exec', 'python3', './run') + $wanted.command
    if (-not (Invoke-Wsl $launch -Attached -MayFail).Ok) { $result.state = 'failed' }
}
$result
