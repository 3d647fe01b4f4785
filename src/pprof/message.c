#include "pprof/message.h"

void message_init(struct message *message)
{
    *message = (struct message){0};
    intern_add_str(&message->strings, "");
}

void message_free(struct message *message)
{
    intern_free(&message->strings);
    intern_free(&message->functions);
    free(message->sample_types.at);
    free(message->samples.at);
    free(message->frames.at);
    free(message->mappings.at);
    free(message->locations.at);
    free(message->lines.at);
    free(message->comments.at);
}

string_id message_string(struct message *message, const char *text)
{
    return text ? intern_add_str(&message->strings, text) : 0;
}

uint64_t message_function(struct message *message, struct message_function function)
{
    return intern_add(&message->functions, &function, sizeof function) + 1;
}
