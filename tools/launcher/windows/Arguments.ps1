# The arguments of run.ps1. Ansible is not there yet, so the few settings that Windows needs are read from -e here.
$neededSetting = '^rocm_(proxy|no_proxy|ca_file|mirror_preset|mirror_github|bootstrap_\w+)$'
$bootstrapSettings = 'distro', 'user', 'image', 'image_sha256', 'msi', 'update', 'restart', 'compact'

function Get-Unquoted([string] $Text) { $Text.Trim() -replace '(?s)^([''"])(.*)\1$', '$2' }

# JSON, or the top level of YAML. Windows often drops the quotation marks from JSON, which leaves YAML.
function ConvertFrom-Mapping([string] $Text) {
    $values = @{}
    $Text = $Text -replace '\r'
    $pattern = '(?m)^[''"]?(\w+)[''"]? *:(.*(?:\n(?:[ \t]+|- ).*)*)'
    if ($Text -match '^\s*\{') {
        try {
            (ConvertFrom-Json $Text).PSObject.Properties | ForEach-Object { $values[$_.Name] = $_.Value }
            return $values
        } catch {
            $pattern = '[{,]\s*[''"]?(\w+)[''"]? *:\s*(\[.*?\]|"[^"]*"|''[^'']*''|[^,{}]*)'
        }
    }
    foreach ($match in [regex]::Matches($Text, $pattern)) {
        $value = $match.Groups[2].Value -replace '(?m)[ \t]#.*$' -replace '(?m)^\s*- '
        if ($value -match '^\s*"') { $value = $value -replace '\\(["\\])', '$1' }
        $values[$match.Groups[1].Value] = Get-Unquoted ($value -replace '^\s*(null|~)\s*$')
    }
    $values
}

# The full path of a file on Windows. Nothing for a path of the distro's, which ./run will read.
function Find-File([string] $Path) {
    $onWindows = $Path -replace '^/mnt/([a-z])/', '$1:/'
    if (Test-Path -LiteralPath $onWindows -PathType Leaf) { return (Get-Item -Force -LiteralPath $onWindows).FullName }
    if ($Path -notmatch '^[/~]') { throw "There is no file $Path. Give its full path." }
}

function Set-Wanted([hashtable] $Wanted, [string] $Name, $Value) {
    if ($Name -cnotmatch $neededSetting) { return }
    $key = $Name -replace '^rocm_(bootstrap_)?'
    if ($Name -like 'rocm_bootstrap_*' -and $key -notin $bootstrapSettings) {
        throw "There is no setting $Name. After rocm_bootstrap_ comes one of: $($bootstrapSettings -join ', ')."
    }
    if ("$Value" -match '\{\{|^!vault') { throw "run.ps1 cannot read a template or a vault. Give $Name as plain text." }
    if ($key -in 'update', 'restart', 'compact') {
        if ("$Value" -notmatch '^(true|yes|on|1|false|no|off|0)$') { throw "Give true or false for $Name." }
        $Value = "$Value" -in 'true', 'yes', 'on', '1'
    }
    $Wanted[$key] = $Value
}

# Notes the settings in the value of one -e, and returns what of it is for ./run.
function Read-ExtraVars([hashtable] $Wanted, [string] $Text) {
    if ($Text -match '^[@{]') {
        $file = if ($Text.StartsWith('@')) { Find-File $Text.Substring(1) }
        if ($file) { $Wanted.files += $file }
        $values = ConvertFrom-Mapping $(if ($file) { [IO.File]::ReadAllText($file) } else { $Text })
        foreach ($name in $values.Keys) { Set-Wanted $Wanted $name $values[$name] }
        return $(if ($file) { "@$file" } else { $Text })
    }
    # Ansible would misread the backslashes, spaces and apostrophes of a Windows path.
    $kept = foreach ($pair in [regex]::Matches($Text, '(?s)\w+=(?:"[^"]*"|''[^'']*''|.*?)(?=\s+\w+=|\s*$)|\S+').Value) {
        $name, $value = $pair -split '=', 2
        if ($null -ne $value) { Set-Wanted $Wanted $name (Get-Unquoted $value) }
        if ($pair -cnotmatch '^rocm_(ca_file|bootstrap_\w+)=.') { $pair }
    }
    $kept -join ' '
}

# The settings for Initialize-Wsl.ps1, and in command the arguments for ./run.
function Read-Arguments([string[]] $Words, $Needs) {
    $wanted = @{ needs = $Needs; distro = $Needs.distro; interactive = $true; command = @(); files = @() }
    for ($at = 0; $at -lt $Words.Count; $at++) {
        $word = $Words[$at]
        $extra = $null
        if (($word -in '-Distro', '-User' -or $word -cin '-e', '--extra-vars') -and ++$at -eq $Words.Count) {
            throw "$word needs a value after it."
        }
        if ($word -in '-Distro', '-User') { $wanted[$word.Substring(1)] = $Words[$at] }
        elseif ($word -eq '-WhatIf') { $wanted.what_if = $true }
        elseif ($word -cin '-e', '--extra-vars') { $extra = $Words[$at] }
        elseif ($word -cmatch '(?s)^(?:-e|--extra-vars=)(.+)') { $extra = $Matches[1] }
        else { $wanted.command += $word }
        if ($extra -and ($rest = Read-ExtraVars $wanted $extra)) { $wanted.command += '-e', $rest }
    }
    if (-not $wanted.command -or ($wanted.command[0] -like '-*' -and $wanted.command[0] -ne '--version')) {
        $wanted.command = @('setup') + $wanted.command
    }
    $wanted.asks_help = $wanted.command[0] -eq 'help' -or [bool] ($wanted.command -cmatch '^(-h|--help|--version)$')
    $wanted.check = $wanted.what_if -or $wanted.asks_help -or [bool] ($wanted.command -cmatch '^(-C|--check)$')
    if ($wanted.ca_file -and ($file = Find-File $wanted.ca_file)) {
        $wanted.files += $wanted.ca_file = $file
        $wanted.ca_text = "$([IO.File]::ReadAllText($file))`n"
    }
    $wanted
}
