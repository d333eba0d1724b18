# Passing the user's command on: to ./run in the distro, or to the run after the reboot.
$proxyVariables = 'https_proxy', 'http_proxy', 'no_proxy'

# Under NAT, 127.0.0.1 in the distro is not Windows' 127.0.0.1, and ::1 never is.
function Test-ProxyInDistro([string] $Proxy) {
    $url = ($Proxy -replace '^(?!\w+://)', 'http://') -as [uri]
    if (-not $url.IsLoopback) { return $true }
    $connect = 'import socket, sys; socket.create_connection((sys.argv[1], int(sys.argv[2])), 5)'
    (Invoke-InDistro 'python3', '-c', $connect, $url.DnsSafeHost, $url.Port -MayFail).Ok
}

# The proxy variables that the user has on Windows, unless the distro cannot reach that proxy.
function Get-HandedVariables {
    $proxy = if ($wanted.proxy) { $wanted.proxy } else { $env:https_proxy }
    if ($proxy -and -not (Test-ProxyInDistro $proxy)) {
        $effect = if ($wanted.proxy) { 'Downloads there will fail while rocm_proxy names it.' } else { 'Downloads there will go without it.' }
        Add-Finding (New-Finding warning proxy_on_loopback "The distro cannot reach the proxy on Windows. $effect" `
                ($proxy -replace '^(?!\w+://)', 'http://') `
            ('Put the lines [wsl2] and networkingMode=mirrored into .wslconfig in your Windows profile, run wsl --shutdown, and ' +
                "give the proxy as 127.0.0.1. Or open the proxy to the LAN (in Clash: Allow LAN), and give Windows' address in rocm_proxy."))
        return @{}
    }
    $variables = @{}
    foreach ($name in $proxyVariables) {
        if ($value = [Environment]::GetEnvironmentVariable($name)) { $variables[$name] = $value }
    }
    if ($variables.Count) { $variables.WSLENV = (@($env:WSLENV) + @($variables.Keys | ForEach-Object { "$_/u" })) -match '.' -join ':' }
    $variables
}

function ConvertTo-DistroPath([string] $Path) {
    if ($Path -in $wanted.files) { (Invoke-InDistro 'wslpath', '-u', $Path).Text } else { $Path }
}

# Returns whether ./run has succeeded. With --install, it first puts the command gfxlab on the distro's PATH.
function Start-Launcher([string] $Folder, [hashtable] $Variables) {
    $command = @($wanted.command | ForEach-Object { if ($_ -like '@*') { '@' + (ConvertTo-DistroPath $_.Substring(1)) } else { $_ } })
    if ($wanted.ca_file) { $command += '-e', (ConvertTo-Json @{ rocm_ca_file = ConvertTo-DistroPath $wanted.ca_file } -Compress) }
    if (-not $wanted.check) { $command = @('--install') + $command }
    (Invoke-Wsl (@('--distribution', $wanted.distro, '--cd', $Folder, '--exec', 'python3', './run') + $command) $Variables -Attached -MayFail).Ok
}

function ConvertTo-Literal([string] $Text) {
    "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($Text) + "'"
}

# Has Windows repeat the command at the next sign-in, and returns what to tell the user.
function Register-Resume([string] $Script, [string[]] $Words) {
    $lines = @("Set-Location -LiteralPath $(ConvertTo-Literal $PWD.ProviderPath)")
    foreach ($name in $proxyVariables) {
        if ($value = [Environment]::GetEnvironmentVariable($name)) { $lines += "`$env:$name = $(ConvertTo-Literal $value)" }
    }
    $lines += "& $(@(@($Script) + $Words | ForEach-Object { ConvertTo-Literal $_ }) -join ' ')"
    if ($lines -match '(://|_proxy = '')[^\s/]*@') { return 'Then run the same command again. It has a password, so it was not saved.' }
    # Through a file, since Windows takes only 260 characters for a command at sign-in.
    $resume = Join-Path $ownFolder 'resume.ps1'
    [IO.File]::WriteAllLines($resume, [string[]] $lines, [Text.Encoding]::UTF8)
    $key = 'HKCU:\Software\Microsoft\Windows\CurrentVersion\RunOnce'
    if (-not (Test-Path $key)) { $null = New-Item $key }
    Set-ItemProperty $key gfxlab-rocm "powershell.exe -NoExit -ExecutionPolicy Bypass -File `"$resume`""
    'Setup continues when you sign in again.'
}
