# What is checked before the first change.

function Test-Setting([string] $Name, [string] $Pattern, [string] $Remedy, [switch] $Required) {
    $value = [string] $wanted.($Name -replace '^rocm_(bootstrap_)?')
    if (($value -or $Required) -and $value -cnotmatch "^($Pattern)\z") {
        $shown = if ($Name -eq 'rocm_proxy') { $value -replace '^(\w+://)?.*@', '$1***@' } else { $value }
        Add-Finding (New-Finding blocker setting_invalid "$Name cannot be used." "It is '$shown'." $Remedy)
    }
}

function Test-Settings {
    $presets = @($wanted.needs.image_servers.PSObject.Properties.Name)
    Test-Setting rocm_bootstrap_distro '[A-Za-z0-9][A-Za-z0-9._-]*' 'Give a name such as Ubuntu-24.04.' -Required
    Test-Setting rocm_bootstrap_user '[a-z_][a-z0-9_-]{0,31}' 'Give a name such as student, in lowercase letters.'
    Test-Setting rocm_mirror_preset ($presets -join '|') "Give one of: $($presets -join ', ')."
    Test-Setting rocm_mirror_github 'https?://[\w.:\[\]-]+(/[\w.~%+/-]*)?' 'Give an http or https URL without a password.'
    Test-Setting rocm_proxy 'https?://([^/@\s?#]+@)?[\w.:\[\]-]+/?' `
        'Give a URL such as http://name:password@proxy:3128. In the password, write @ as %40, / as %2F and # as %23.'
    Test-Setting rocm_bootstrap_image_sha256 '[0-9a-fA-F]{64}' "Give the checksum's 64 hexadecimal digits."
    if ($wanted.ca_text -and -not (Get-Certificates)) {
        Add-Finding (New-Finding blocker setting_invalid 'rocm_ca_file holds no PEM certificate.' $wanted.ca_file `
                'Export the certificate as Base-64, or convert it with certutil -encode.')
    }
    # Now, and not after the reboot.
    if ($result.state -eq 'ready' -and $wanted.image -and -not (Get-Distro)) { $null = Get-ImageSource }
}

function Test-Machine {
    $build = [int] (Get-CimInstance Win32_OperatingSystem).BuildNumber
    if ($build -lt $wanted.needs.build) {
        Add-Finding (New-Finding blocker windows_too_old 'ROCm in WSL needs Windows 11 22H2 or later.' "Windows build $build" `
                'Run Windows Update, or use native Linux.')
    }
    # Under a running hypervisor, the processor no longer reports the feature.
    if (-not ((Get-CimInstance Win32_ComputerSystem).HypervisorPresent -or
            @(Get-CimInstance Win32_Processor)[0].VirtualizationFirmwareEnabled)) {
        Add-Finding (New-Finding blocker virtualisation_off 'Virtualization is turned off, and WSL needs it.' `
                'The firmware does not offer it.' 'Turn on SVM Mode, or Intel VT-x, in the UEFI settings.')
    }
    $distro = Get-Distro
    if ($distro -and -not ($distro.Flags -band 8)) {
        Add-Finding (New-Finding blocker wsl1 'The distro runs in WSL1, which cannot use the GPU.' $wanted.distro `
                "Back it up, and run wsl --set-version $($wanted.distro) 2.")
    }
    $adapters = @(Get-CimInstance Win32_VideoController)
    $cards = @($adapters | Where-Object { $_.PNPDeviceID -match 'VEN_1002' })
    $newest = $cards | ForEach-Object { $_.DriverVersion -as [version] } | Sort-Object | Select-Object -Last 1
    if (-not $cards) {
        Add-Finding (New-Finding warning no_amd_gpu 'This machine has no AMD GPU.' "It has: $($adapters.Name -join ', ')" `
                'Setup offers CPU PyTorch, with -e rocm_torch_build=cpu.')
    } elseif ($newest -lt [version] $wanted.needs.driver) {
        Add-Finding (New-Finding warning windows_driver_old 'The AMD driver is missing, or older than ROCm in WSL expects.' `
                "It is $newest. RX 5000 and 6000 cards have lower numbers, and need only the newest Adrenalin." `
                "Install $($wanted.needs.driver_name) or a later one, and restart Windows.")
    }
}
