# How far attention's output moves as every position is shifted.
plot_height = 1.8
key_extra = 0
x_title = 'shift of every position'
y_title = 'change / largest output'
load 'style.gp'

stats data using 2 name 'SHIFT' nooutput
stats data using 3 name 'ERROR' nooutput
eval position_axis(SHIFT_min, SHIFT_max)
eval error_axis(ERROR_min, ERROR_max)

plot for [s=1:series_count] data using 2:(of(s, $3)) with linespoints ls s \
         title series[s] at screen key_x(s), key_y(s)
