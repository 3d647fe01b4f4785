# shellcheck shell=bash
# Completion for cbench. It asks the cbench on the command line, so the two cannot disagree.
# It needs no bash-completion package: `source` it, or install it under the name `cbench`.

# Sets `words` to those up to the cursor. Bash cuts at = and : too, which this undoes.
_cbench_words() {
    local line=${COMP_LINE:0:COMP_POINT} piece
    for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        if [[ $line == [[:space:]]* ]] || ((${#words[@]} == 0)); then
            words+=("")
        fi
        line=${line#"${line%%[![:space:]]*}"}
        words[-1]+=${line:0:${#piece}}
        line=${line:${#piece}}
    done
}

_cbench() {
    local typed=${2//[\"\']/} words=() also settled offer
    COMPREPLY=()
    _cbench_words
    words=("${words[@]//[\"\']/}")
    local program=${words[0]/#\~\//$HOME/}
    type -P -- "$program" >/dev/null || program=cbench # an alias

    # Bash replaces only what follows the last = or : of the word.
    local kept=$((${#words[-1]} - ${#typed}))
    {
        read -r also
        IFS= read -r settled
        while IFS=$'\t' read -r offer _; do
            offer=$settled$offer
            COMPREPLY+=("${offer:kept}")
        done
    } < <(command "$program" -complete "${words[@]:1}" 2>/dev/null)

    # Readline quotes file names best, but offers them only if COMPREPLY is empty.
    if [[ $also == directories ]]; then
        compopt -o dirnames
    elif [[ $also == programs ]]; then
        compopt -o filenames -o default
        [[ $typed == */* ]] || mapfile -t COMPREPLY < <(compgen -c -- "$typed")
    elif [[ $also == files ]] && ((${#COMPREPLY[@]})); then
        compopt -o filenames
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$typed")
    elif [[ $also == files ]]; then
        compopt -o default
    fi
}

complete -F _cbench cbench
