# Bash completion for bounce. The options come from --help, so that they are listed in one place only.
_bounce() {
    local word=${COMP_WORDS[COMP_CWORD]} choices
    if [[ ${COMP_WORDS[COMP_CWORD - 1]} == --format ]]; then
        choices='csv tsv jsonl gnuplot svg'
    elif [[ $word == -* ]]; then
        choices=$("$1" --help | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    else
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _bounce bounce
