# A file with a known checksum, from the user's disk or through the user's network. Windows' own curl.exe downloads it,
# since wsl.exe can be given neither a proxy nor a CA.
$curlErrors = @{
    5 = 'The name of the proxy was not found (DNS).'
    6 = 'The name of the server was not found (DNS).'
    7 = 'The server or the proxy refused the connection.'
    18 = 'The download was cut off. The next run continues it.'
    22 = 'The server answered with an error.'
    23 = 'The file could not be written. The disk may be full.'
    28 = 'The server or the proxy did not answer in time.'
    35 = 'The TLS connection failed.'
    56 = 'The connection was reset, or the proxy refused the request.'
    60 = 'The certificate is not trusted (TLS). Name your CA in rocm_ca_file.'
}

function Get-Certificates {
    [regex]::Matches("$($wanted.ca_text)", '(?s)-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----').Value -join "`n"
}

# Whether the user has chosen a way to the network that wsl.exe would not take.
function Test-OwnNetwork { [bool] ($wanted.proxy -or $env:https_proxy -or $wanted.ca_text) }

# Kind is image or msi. What the user has given for it wins over the default.
function New-Source([string] $Kind, [string] $Url, [string] $Sha256, [string] $Advice) {
    $source = @{ Setting = "rocm_bootstrap_$Kind"; Place = $Url; Sha256 = $Sha256; Extension = @{ image = 'wsl'; msi = 'msi' }[$Kind] }
    if ($wanted.$Kind) { $source.Place = $wanted.$Kind }
    $source.IfOther = "It must be the same file as $Url."
    if ($Kind -eq 'image') {
        $source.IfOther = 'If it is another version, add -e rocm_bootstrap_image_sha256=CHECKSUM, as its publisher gives it.'
        if ($wanted.image_sha256) { $source.Sha256 = $wanted.image_sha256 }
    }
    $source.IsUrl = $source.Place -match '^https?://'
    $file = if ($wanted.$Kind) { 'the file' } else { $Url }
    $source.Remedy = "Run the command again. If it fails again, name a working proxy with -e rocm_proxy=URL" +
        "$(if (-not $wanted.$Kind) { ", or $Advice" }). Or get $file in another way, and add -e $($source.Setting)=PATH."
    if (-not ($source.IsUrl -or (Test-Path -LiteralPath $source.Place -PathType Leaf))) {
        throw (New-Finding blocker setting_invalid "$($source.Setting) names no file." $source.Place `
                'Give an http or https URL, or the full path of a file on this Windows.')
    }
    if (-not $source.Sha256) {
        throw (New-Finding blocker setting_invalid "$($source.Setting) needs its checksum." $source.Place `
                "Add -e $($source.Setting)_sha256=CHECKSUM, with the SHA-256 that the file's publisher gives.")
    }
    $source
}

# curl follows https_proxy and no_proxy by itself, but not the proxy in Windows' settings.
function Get-ProxyVariables([uri] $Url) {
    $variables = @{}
    $proxy = $wanted.proxy
    if (-not ($proxy -or $env:https_proxy)) {
        $proxy = [Net.WebRequest]::GetSystemWebProxy().GetProxy($Url) | Where-Object { $_ -ne $Url }
    }
    if ($proxy) { $variables.https_proxy = $variables.http_proxy = "$proxy" }
    if ($wanted.no_proxy) { $variables.no_proxy = "$($wanted.no_proxy)" -replace '[\s,\[\]''"]+', ',' }
    $variables
}

function Invoke-Curl([string] $Url, [string] $Path, [string[]] $More) {
    $shown = if ($wanted.interactive) { '--progress-bar' } else { '--silent' }
    # A company's CA often has no revocation list that Windows can reach.
    $arguments = '--disable', $shown, '--show-error', '--fail', '--location', '--globoff', '--ssl-revoke-best-effort',
        '--connect-timeout', '20', '--speed-time', '60', '--continue-at', '-', '--output', $Path, '--url', $Url
    if ($More) { $arguments += $More }
    Invoke-Program (Get-SystemProgram curl.exe) $arguments (Get-ProxyVariables $Url) -Attached:([bool] $wanted.interactive)
}

function Receive-File([hashtable] $Source, [string] $Path) {
    $ran = Invoke-Curl $Source.Place $Path
    # --cacert takes the place of Windows' certificates, so it comes second.
    if ($ran.Status -in 35, 60, 77 -and $wanted.ca_text) {
        $ran = Use-TemporaryFile (Get-Certificates) { param($ca) Invoke-Curl $Source.Place $Path '--cacert', $ca }
    }
    if ($ran.Status -eq 33 -and (Test-Path -LiteralPath $Path)) { # this server cannot continue a download
        [IO.File]::Delete($Path)
        return Receive-File $Source $Path
    }
    if (-not $ran.Ok) {
        $proxy = @((Get-ProxyVariables $Source.Place).https_proxy, $env:https_proxy, 'not set' | Where-Object { $_ })[0] -replace '^[^/]*@'
        throw (New-Finding blocker wsl_download_failed "A download from $(([uri] $Source.Place).Host) failed." `
                "$($Source.Place): curl ended with $($ran.Status). $($curlErrors[$ran.Status]) The proxy is $proxy. $($ran.Errors)" `
                $Source.Remedy)
    }
}

function Get-Checksum([string] $Path) {
    if (Test-Path -LiteralPath $Path) { (Get-FileHash -LiteralPath $Path -Algorithm SHA256).Hash.ToLowerInvariant() }
}

# Lends the checked file to a script block. A download is named by its checksum, and is deleted once it has served or has
# proved wrong. The user's own file is never deleted.
function Use-Source([hashtable] $Source, [scriptblock] $Install) {
    if ($Source.IsUrl) {
        $folder = [IO.Directory]::CreateDirectory((Join-Path $ownFolder 'downloads')).FullName
        $path = Join-Path $folder "$($Source.Sha256).$($Source.Extension)"
        if ((Get-Checksum $path) -ne $Source.Sha256) { Receive-File $Source $path }
    } else {
        $path = (Get-Item -Force -LiteralPath $Source.Place).FullName
    }
    $found = Get-Checksum $path
    if ($found -eq $Source.Sha256) { & $Install $path }
    if ($Source.IsUrl) { [IO.File]::Delete($path) }
    if ($found -ne $Source.Sha256) {
        throw (New-Finding blocker wsl_checksum_wrong 'A file is not the expected one, and was not installed.' `
                "$($Source.Place) has the SHA-256 $found, and not $($Source.Sha256)." `
                "Get the file again. $($Source.IfOther)")
    }
}
