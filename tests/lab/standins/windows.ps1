# Runs a script with stand-ins for the cmdlets that need Windows. The machine is the JSON file $env:LAB_WINDOWS.
function Get-Machine { Get-Content -Raw $env:LAB_WINDOWS | ConvertFrom-Json }

function global:Get-CimInstance($Class, $Filter) {
    $machine = Get-Machine
    switch ($Class) {
        Win32_OperatingSystem { @{ BuildNumber = "$($machine.build)"; LastBootUpTime = ([datetime] '2026-01-01').AddDays($machine.boots) } }
        Win32_ComputerSystem { @{ HypervisorPresent = $machine.feature -eq 'on' -and $machine.virtualisation } }
        Win32_Processor { @{ VirtualizationFirmwareEnabled = $machine.feature -ne 'on' -and $machine.virtualisation } }
        Win32_OptionalFeature { @{ InstallState = $machine.feature -eq 'off' ? 2 : 1 } }
        Win32_VideoController { $machine.adapters }
    }
}

function global:Get-ItemProperty($Path, $ErrorAction) {
    foreach ($each in (Get-Machine).distros.PSObject.Properties) {
        @{ DistributionName = $each.Name; Flags = $each.Value.flags; BasePath = "\\?\$env:LOCALAPPDATA" }
    }
}

function global:Set-ItemProperty($Path, $Name, $Value) { Set-Content "$env:LAB_WINDOWS.$($Path.Split('\')[-1])" $Value }

function global:Test-Path([Alias('LiteralPath')] [string] $Path) { $Path.StartsWith('HKCU:') -or [IO.Path]::Exists($Path) }

$script, $rest = $args
$rest = @($rest | Where-Object { $null -ne $_ })
if ($rest[0] -eq '-Settings') { & $script -Settings $rest[1] } else { & $script @rest }
exit [int] ($rest[0] -ne '-Settings' ? $LASTEXITCODE : 0)
