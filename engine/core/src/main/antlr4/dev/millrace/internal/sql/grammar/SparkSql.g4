// The part of Spark's dialect that has a meaning on a stream. Every choice is settled by the next
// few tokens, which keeps parsing linear in the length of the text.
grammar SparkSql;

options { caseInsensitive = true; }

@lexer::members {
  /** Keeps {@code v.3ds} a field, where {@code .3d} would be a number. */
  private boolean endsWord() {
    int next = _input.LA(1);
    return next != '_' && !Character.isLetterOrDigit(next);
  }

  /** Comments nest. Counting their depth here costs no stack, as a recursive rule would. */
  private void finishComment() {
    for (int depth = 1; depth > 0; getInterpreter().consume(_input)) {
      int first = _input.LA(1);
      if (first == IntStream.EOF) {
        return;
      }
      int second = _input.LA(2);
      if ((first == '/' && second == '*') || (first == '*' && second == '/')) {
        depth += first == '/' ? 1 : -1;
        getInterpreter().consume(_input);
      }
    }
    skip();
  }
}

wholeQuery      : query ';'* EOF ;
wholeExpression : expression EOF ;
wholeSelectItem : selectItem EOF ;
wholeType       : (dataType | fields) EOF ;

// Queries

query       : (WITH commonTable (',' commonTable)*)? queryBody (union queryBody)* ;
union       : UNION (ALL | DISTINCT)? ;
commonTable : name columnNames? AS? '(' query ')' ;
columnNames : '(' name (',' name)* ')' ;

queryBody
  : SELECT (ALL | distinct)? selectItem (',' selectItem)*
    (FROM relation join* lateralView*)?
    (WHERE where=expression)?
    (GROUP BY (allKeys=ALL | keys+=expression (',' keys+=expression)*))?
    (HAVING having=expression)?
    (WINDOW namedWindow (',' namedWindow)*)?                    # select
  | '(' query ')'                                               # nestedQuery
  | values alias?                                               # valuesQuery
  ;

distinct   : DISTINCT (ON '(' expression (',' expression)* ')')? (WITHIN WATERMARK)? ;
selectItem : expression (AS name | AS columnNames | plainWord)? ;

relation
  : (qualifiedName | '(' query ')' | values | generator) (watermark alias? | alias watermark?)? ;
alias     : (AS name | plainWord) columnNames? ;
watermark : WATERMARK namedExpression DELAY OF interval ;
values    : VALUES expression (',' expression)* ;
generator : functionName '(' (expression (',' expression)*)? ')' ;

join
  : ',' joined
  | NATURAL? joinType JOIN joined (ON expression | USING columnNames)?
  ;
joinType : (INNER | CROSS | (LEFT | RIGHT | FULL) OUTER? | LEFT? (SEMI | ANTI))? ;
joined   : LATERAL generator alias? | relation ;

lateralView
  : LATERAL VIEW OUTER? generator table=plainWord?
    (AS name (',' name)* | columns+=plainWord (',' columns+=plainWord)*)? ;

// Expressions, from the loosest binding to the tightest

namedExpression : expression (AS name)? ;

expression
  : (parameters+=identifier | '(' parameters+=identifier (',' parameters+=identifier)* ')')
    '->' expression                                             # lambda
  | conjunction (OR conjunction)*                               # disjunction
  ;

conjunction : negation (AND negation)* ;

negation
  : (NOT | '!') negation                                        # not
  | value predicate?                                            # tested
  ;

predicate
  : not=(NOT | '!')? BETWEEN lower=value AND upper=value        # between
  | not=(NOT | '!')? IN '(' expression (',' expression)* ')'    # in
  | not=(NOT | '!')? IN '(' query ')'                           # inQuery
  | not=(NOT | '!')? kind=(LIKE | ILIKE) quantifier=(ANY | SOME | ALL)
    '(' expression (',' expression)* ')'                        # likeSeveral
  | not=(NOT | '!')? kind=(LIKE | ILIKE) value (ESCAPE STRING)? # like
  | not=(NOT | '!')? RLIKE value                                # rlike
  | IS not=(NOT | '!')? kind=(NULL | UNKNOWN | TRUE | FALSE)    # is
  | IS not=(NOT | '!')? DISTINCT FROM value                     # distinctFrom
  ;

// The lexer has no '>>', because those characters also close nested types.
value
  : primary                                                     # operand
  | operator=('-' | '+' | '~') value                            # unary
  | left=value operator=('*' | '/' | '%' | DIV) right=value     # binary
  | left=value operator=('+' | '-' | '||') right=value          # binary
  | left=value shiftOperator right=value                        # shift
  | left=value operator='&' right=value                         # binary
  | left=value operator='^' right=value                         # binary
  | left=value operator='|' right=value                         # binary
  | left=value operator=('=' | '==' | '<=>' | '<>' | '!=' | '<' | '<=' | '!>' | '>' | '>=' | '!<')
    right=value                                                 # binary
  ;

shiftOperator : '<<' | '>' '>' '>'? ;

primary
  : literal                                                     # constant
  | CASE subject=expression? whenClause+ (ELSE otherwise=expression)? END  # case
  | kind=(CAST | TRY_CAST) '(' expression AS dataType ')'       # cast
  | keywordCall                                                 # specialCall
  | EXISTS '(' query ')'                                        # exists
  | functionName '(' ((DISTINCT | ALL)? namedExpression (',' namedExpression)*)? ')'
    (FILTER '(' WHERE filter=expression ')')?
    nulls=(IGNORE_NULLS | RESPECT_NULLS)? (OVER windowSpec)?    # call
  | identifier                                                  # column
  | '*' except?                                                 # star
  | '(' namedExpression (',' namedExpression)* ')'              # parenthesized
  | primary '.' '*' except?                                     # qualifiedStar
  | primary '.' name                                            # field
  | primary '[' value ']'                                       # subscript
  | primary '::' dataType                                       # postfixCast
  ;

except     : EXCEPT '(' qualifiedName (',' qualifiedName)* ')' ;
whenClause : WHEN condition=expression THEN result=expression ;

namedWindow : name AS windowSpec ;
windowSpec
  : identifier
  | '(' identifier ')'
  | '(' (PARTITION BY expression (',' expression)*)? (ORDER BY sortItem (',' sortItem)*)?
    ((RANGE | ROWS) (BETWEEN frameBound AND frameBound | frameBound))? ')'
  ;
sortItem   : expression (ASC | DESC)? (NULLS nulls=IDENTIFIER)? ;
frameBound : CURRENT ROW | (UNBOUNDED | value) (PRECEDING | FOLLOWING) ;

// Functions whose arguments may be separated by words
keywordCall
  : EXTRACT '(' expression (FROM | ',') value ')'                               # extract
  | TRIM '(' side=(BOTH | LEADING | TRAILING) characters=value? FROM text=value ')'  # trimSide
  | TRIM '(' value ((FROM | ',') value)? ')'                                    # trim
  | function=SUBSTRING '(' value ((FROM | ',') value ((FOR | ',') value)?)? ')' # separated
  | function=POSITION '(' value (IN | ',') value (',' value)? ')'               # separated
  | function=OVERLAY '(' value (PLACING | ',') value (FROM | ',') value
    ((FOR | ',') value)? ')'                                                    # separated
  ;

literal
  : NULL                                                        # nullLiteral
  | (TRUE | FALSE)                                              # booleanLiteral
  | NUMBER                                                      # numberLiteral
  | STRING+                                                     # stringLiteral
  | interval                                                    # intervalLiteral
  | IDENTIFIER STRING                                           # typedLiteral
  ;

interval     : INTERVAL (intervalPart TO to=TIME_UNIT | intervalPart+ | STRING) ;
intervalPart : sign=('+' | '-')? amount=(NUMBER | STRING) TIME_UNIT ;

// Types

// A bare ARRAY is no type here: `a::ARRAY<ARRAY<...` could then be comparisons up to its very end.
dataType
  : ARRAY '<' dataType '>'                                      # arrayType
  | MAP '<' dataType ',' dataType '>'                           # mapType
  | STRUCT ('<' fields? '>' | '<>')                             # structType
  | INTERVAL from=TIME_UNIT (TO to=TIME_UNIT)?                  # intervalType
  | typeName=(IDENTIFIER | INTERVAL)
    ('(' NUMBER (',' NUMBER)? ')')? ((WITH LOCAL | WITHOUT) TIME ZONE)?       # namedType
  ;

fields    : fieldType (',' fieldType)* ;
fieldType : name ':'? dataType (NOT NULL)? (COMMENT STRING)? ;

// Names. A new keyword goes into one of these lists, so that it stays usable as a name.

qualifiedName : identifier ('.' name)* ;

// After AS or a dot, and in a schema
name : identifier | ALL | CASE | DISTINCT | FALSE | NOT | NULL | SELECT | TRUE | WHEN ;

// A column or a relation
identifier : plainWord | clauseWord ;

functionName
  : IDENTIFIER | QUOTED_IDENTIFIER | TIME_UNIT | ANY | ARRAY | DIV | FILTER | ILIKE | LEFT | LIKE | MAP
  | EXISTS | RIGHT | RLIKE | SOME | STRUCT | WINDOW | overWord
  ;

// Also an alias with no AS before it
plainWord
  : IDENTIFIER | QUOTED_IDENTIFIER | TIME_UNIT | ANY | ARRAY | BOTH | CAST | COMMENT | DELAY | END
  | ESCAPE | EXTRACT | FILTER | INTERVAL | LEADING | LOCAL | MAP | OF | OFFSET | OVERLAY | PLACING
  | POSITION | SOME | STRUCT | SUBSTRING | TIME | TO | TRAILING | TRIM | TRY_CAST | UNKNOWN
  | EXISTS | VALUES | VIEW | WITHIN | WITHOUT | ZONE
  | overWord
  ;

overWord
  : ASC | CURRENT | DESC | FOLLOWING | NULLS | PARTITION | PRECEDING | RANGE | ROW | ROWS | UNBOUNDED
  ;

clauseWord
  : AND | ANTI | AS | BETWEEN | BY | CLUSTER | CROSS | DISTRIBUTE | DIV | ELSE | EXCEPT | FOR | FROM
  | FULL | GROUP | HAVING | ILIKE | IN | INNER | INTERSECT | IS | JOIN | LATERAL | LEFT | LIKE
  | LIMIT | MINUS | NATURAL | ON | OR | ORDER | OUTER | OVER | PIVOT | QUALIFY | RIGHT | RLIKE
  | SEMI | SORT | TABLESAMPLE | THEN | UNION | UNPIVOT | USING | WATERMARK | WHERE | WINDOW | WITH
  ;

ALL : 'ALL' ;
AND : 'AND' ;
ANTI : 'ANTI' ;
ANY : 'ANY' ;
ARRAY : 'ARRAY' ;
AS : 'AS' ;
ASC : 'ASC' ;
BETWEEN : 'BETWEEN' ;
BOTH : 'BOTH' ;
BY : 'BY' ;
CASE : 'CASE' ;
CAST : 'CAST' ;
CLUSTER : 'CLUSTER' ;
COMMENT : 'COMMENT' ;
CROSS : 'CROSS' ;
CURRENT : 'CURRENT' ;
DELAY : 'DELAY' ;
DESC : 'DESC' ;
DISTINCT : 'DISTINCT' ;
DISTRIBUTE : 'DISTRIBUTE' ;
DIV : 'DIV' ;
ELSE : 'ELSE' ;
END : 'END' ;
ESCAPE : 'ESCAPE' ;
EXCEPT : 'EXCEPT' ;
EXISTS : 'EXISTS' ;
EXTRACT : 'EXTRACT' ;
FALSE : 'FALSE' ;
FILTER : 'FILTER' ;
FOLLOWING : 'FOLLOWING' ;
FOR : 'FOR' ;
FROM : 'FROM' ;
FULL : 'FULL' ;
GROUP : 'GROUP' ;
HAVING : 'HAVING' ;
IGNORE_NULLS : 'IGNORE' [ \t\r\n]+ 'NULLS' {endsWord()}? ;
ILIKE : 'ILIKE' ;
IN : 'IN' ;
INNER : 'INNER' ;
INTERSECT : 'INTERSECT' ;
INTERVAL : 'INTERVAL' ;
IS : 'IS' ;
JOIN : 'JOIN' ;
LATERAL : 'LATERAL' ;
LEADING : 'LEADING' ;
LEFT : 'LEFT' ;
LIKE : 'LIKE' ;
LIMIT : 'LIMIT' ;
LOCAL : 'LOCAL' ;
MAP : 'MAP' ;
MINUS : 'MINUS' ;
NATURAL : 'NATURAL' ;
NOT : 'NOT' ;
NULL : 'NULL' ;
NULLS : 'NULLS' ;
OF : 'OF' ;
OFFSET : 'OFFSET' ;
ON : 'ON' ;
OR : 'OR' ;
ORDER : 'ORDER' ;
OUTER : 'OUTER' ;
OVER : 'OVER' ;
OVERLAY : 'OVERLAY' ;
PARTITION : 'PARTITION' ;
PIVOT : 'PIVOT' ;
PLACING : 'PLACING' ;
POSITION : 'POSITION' ;
PRECEDING : 'PRECEDING' ;
QUALIFY : 'QUALIFY' ;
RANGE : 'RANGE' ;
RESPECT_NULLS : 'RESPECT' [ \t\r\n]+ 'NULLS' {endsWord()}? ;
RIGHT : 'RIGHT' ;
RLIKE : 'RLIKE' | 'REGEXP' ;
ROW : 'ROW' ;
ROWS : 'ROWS' ;
SELECT : 'SELECT' ;
SEMI : 'SEMI' ;
SOME : 'SOME' ;
SORT : 'SORT' ;
STRUCT : 'STRUCT' ;
SUBSTRING : 'SUBSTRING' | 'SUBSTR' ;
TABLESAMPLE : 'TABLESAMPLE' ;
THEN : 'THEN' ;
TIME : 'TIME' ;
TO : 'TO' ;
TRAILING : 'TRAILING' ;
TRIM : 'TRIM' ;
TRUE : 'TRUE' ;
TRY_CAST : 'TRY_CAST' ;
UNBOUNDED : 'UNBOUNDED' ;
UNION : 'UNION' ;
UNKNOWN : 'UNKNOWN' ;
UNPIVOT : 'UNPIVOT' ;
USING : 'USING' ;
VALUES : 'VALUES' ;
VIEW : 'VIEW' ;
WATERMARK : 'WATERMARK' ;
WHEN : 'WHEN' ;
WHERE : 'WHERE' ;
WINDOW : 'WINDOW' ;
WITH : 'WITH' ;
WITHIN : 'WITHIN' ;
WITHOUT : 'WITHOUT' ;
ZONE : 'ZONE' ;

TIME_UNIT
  : ('YEAR' | 'MONTH' | 'WEEK' | 'DAY' | 'HOUR' | 'MINUTE' | ('MILLI' | 'MICRO')? 'SECOND') 'S'?
  ;

STRING
  : '\'' (~['\\] | '\\' . | '\'\'')* '\''
  | '"' (~["\\] | '\\' . | '""')* '"'
  | 'R\'' ~'\''* '\''
  | 'R"' ~'"'* '"'
  ;

NUMBER
  : DIGITS ([LSY] | EXPONENT? ([DF] | 'BD')?)
  | (DIGITS '.' DIGITS? | '.' DIGITS) EXPONENT? ([DF] | 'BD')? {endsWord()}?
  ;

IDENTIFIER        : (LETTER | [0-9_])+ ;
QUOTED_IDENTIFIER : '`' (~'`' | '``')* '`' ;

fragment DIGITS   : [0-9]+ ;
fragment EXPONENT : 'E' [+-]? DIGITS ;
fragment LETTER options { caseInsensitive = false; } : [\p{L}\p{M}] ;

// Hints are comments too. A closed comment is skipped, so the parser sees only an unclosed one.
OPEN_COMMENT : '/*' {finishComment();} ;
LINE_COMMENT : '--' ~[\r\n]* -> skip ;
SPACE options { caseInsensitive = false; } : [\p{White_Space}\uFEFF]+ -> skip ;
UNRECOGNIZED : . ;
