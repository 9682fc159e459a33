/* Splitting a line into words by a POSIX shell's quoting rules, with nothing expanded. */
#ifndef CLI_WORDS_H
#define CLI_WORDS_H

typedef enum { WORD_FOUND, WORD_END, WORD_UNFINISHED } word_status;

/* Cuts the first word out of the string *rest, in place. A comment ends the line. */
word_status next_word(char **rest, char **word);

#endif
