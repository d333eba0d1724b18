# For gfxlab shell: the user's own start-up file, and then the environment.
ZDOTDIR=$_GFXLAB_ZDOTDIR
[ ! -f "$ZDOTDIR/.zshrc" ] || . "$ZDOTDIR/.zshrc"
PS1=${PS1#"${CONDA_PROMPT_MODIFIER-}"}
eval "$_GFXLAB_ENTER"
PS1="(${_GFXLAB_NAME//[\$\`%]/_}) $PS1"
unset _GFXLAB_ENTER _GFXLAB_ZDOTDIR _gfxlab_folder
