# For gfxlab shell: zsh reads its start-up files from this folder, and these read the user's own.
_gfxlab_folder=$ZDOTDIR ZDOTDIR=$_GFXLAB_ZDOTDIR
[ ! -f "$ZDOTDIR/.zshenv" ] || . "$ZDOTDIR/.zshenv"
_GFXLAB_ZDOTDIR=$ZDOTDIR ZDOTDIR=$_gfxlab_folder
