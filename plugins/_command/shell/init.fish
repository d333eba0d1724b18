# For gfxlab shell. The variables are set already, but the user's start-up files may have put another Python first.
set -gx PATH $GFXLAB_ROCM_ENV/bin $PATH
functions --copy fish_prompt _gfxlab_prompt
function fish_prompt
    printf '(%s) ' $_GFXLAB_NAME
    _gfxlab_prompt
end
