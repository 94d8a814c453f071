# Bash completion for bounce. The options come from --help, so that they are listed in one place only.
# It must work with bash 3.2, which is the one that macOS has.
_bounce() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} prefix='' choices
    # Bash 4 makes three words of --format=svg, unless = has been taken out of COMP_WORDBREAKS. Bash 3 makes one.
    # Either replaces only the text that it gives as $2.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    elif [[ $word == --*=* ]]; then
        before=${word%%=*} prefix=${word%%=*}= word=${word#*=}
    fi
    if [[ $before == --format ]]; then
        choices='csv tsv jsonl gnuplot svg'
    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} != = && -z $prefix && $word == -* ]]; then
        # The command comes as it was typed, with its tilde, variables and quotes.
        choices=$(eval "$1 --help" 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    else
        return 0
    fi
    [[ ${2-$prefix} == "$prefix"* ]] || prefix=
    IFS=$'\n' read -r -d '' -a COMPREPLY <<<"$(compgen -P "$prefix" -W "$choices" -- "$word")" || :
}
complete -o default -F _bounce bounce
