# Prepares a whole header for Doxygen, and keeps its line numbers.

# Users never spell the inline namespace.
s/::inline v0//g
# A comment at the top, or above the namespace, is about the file.
s#(pragma once\n)\n(///)#\1/// \\file\n\2#
s#\n\n((///[^\n]*\n)+namespace tmap(::detail[a-z:]*)? \{)#\n/// \\file\n\1#
# A header's name in a comment is no HTML tag.
:again
s#(///[^\n]*[ (])(<tmap/[a-z_/.]+>)#\1`\2`#
t again
